# The documents that rules may cite, by id. `version` and `url` name the copy that was read.
# `since` is the oldest release of qwen-code that is known to be no older than that copy.
rfc6265:
  title: RFC 6265
  basis: spec
  version: April 2011
  url: https://www.rfc-editor.org/rfc/rfc6265
rfc6455:
  title: RFC 6455
  basis: spec
  version: December 2011
  url: https://www.rfc-editor.org/rfc/rfc6455
rfc6585:
  title: RFC 6585
  basis: spec
  version: April 2012
  url: https://www.rfc-editor.org/rfc/rfc6585
rfc8259:
  title: RFC 8259
  basis: spec
  version: December 2017
  url: https://www.rfc-editor.org/rfc/rfc8259
rfc9110:
  title: RFC 9110
  basis: spec
  version: June 2022
  url: https://www.rfc-editor.org/rfc/rfc9110
rfc9112:
  title: RFC 9112
  basis: spec
  version: June 2022
  url: https://www.rfc-editor.org/rfc/rfc9112
json-rpc:
  title: JSON-RPC
  basis: spec
  version: 2.0 of 2013-01-04
  url: https://www.jsonrpc.org/specification
# HTML has since taken this text over. Its sections 9.2.5 and 9.2.6 parse a stream as sections 6 and 7 do here.
sse:
  title: Server-Sent Events
  basis: spec
  version: W3C Proposed Recommendation of 2014-12-09
  url: https://www.w3.org/TR/2014/PR-eventsource-20141209/
proposal:
  title: The DaemonTransport proposal
  basis: spec
  version: design v4 of 2026-06-12, commit bd78fb4851
  url: https://github.com/QwenLM/qwen-code/blob/bd78fb4851f48457b794cfcbdfaa7b294908fdeb/docs/design/daemon-transport-abstraction/README.md
acp/agent-plan:
  title: ACP, Agent Plan
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/agent-plan.mdx
acp/authentication:
  title: ACP, Authentication
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/authentication.mdx
acp/cancellation:
  title: ACP, Cancellation
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/cancellation.mdx
acp/content:
  title: ACP, Content
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/content.mdx
acp/elicitation:
  title: ACP, Elicitation
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/elicitation.mdx
acp/extensibility:
  title: ACP, Extensibility
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/extensibility.mdx
acp/file-system:
  title: ACP, File System
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/file-system.mdx
acp/initialization:
  title: ACP, Initialization
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/initialization.mdx
acp/overview:
  title: ACP, Overview
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/overview.mdx
acp/prompt-turn:
  title: ACP, Prompt Turn
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/prompt-turn.mdx
acp/session-config-options:
  title: ACP, Session Config Options
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/session-config-options.mdx
acp/session-delete:
  title: ACP, Session Delete
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/session-delete.mdx
acp/session-list:
  title: ACP, Session List
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/session-list.mdx
acp/session-modes:
  title: ACP, Session Modes
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/session-modes.mdx
acp/session-setup:
  title: ACP, Session Setup
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/session-setup.mdx
acp/slash-commands:
  title: ACP, Slash Commands
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/slash-commands.mdx
acp/terminals:
  title: ACP, Terminals
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/terminals.mdx
acp/tool-calls:
  title: ACP, Tool Calls
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/tool-calls.mdx
acp/transports:
  title: ACP, Transports
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/protocol/v1/transports.mdx
acp/schema:
  title: ACP's schema
  basis: spec
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/schema/v1/schema.json
acp/transport-rfd:
  title: ACP's RFD on HTTP and WebSocket
  basis: draft
  version: commit b7f0005493 of 2026-08-22
  since: 0.23.0
  url: https://github.com/agentclientprotocol/agent-client-protocol/blob/b7f0005493/docs/rfds/streamable-http-websocket-transport.mdx
# qwen-code's package ships only its user guide. A fork's copy of another document is dated by the version in the
# package.json files at the same commit, so it is older than the next release. Those forks replace the product's name.
qwen/user-guide:
  title: qwen-code's user guide to the daemon
  basis: spec
  version: as shipped in release 0.24.4
  since: 0.24.4
  url: https://github.com/QwenLM/qwen-code/blob/9674d6efdc8ac16583270bd2a55cfa49e3ec254e/docs/users/qwen-serve.md
qwen/protocol:
  title: qwen-code's protocol reference
  basis: spec
  version: as of release 0.24.3, in a fork's copy
  since: 0.24.4
  url: https://github.com/Yaoisss/TayBellow/blob/6534f8a7aedba6bc3bc51afd3887c4233e7000f0/docs/developers/qwen-serve-protocol.md
qwen/openapi:
  title: qwen-code's OpenAPI file
  basis: spec
  version: as of release 0.24.3, in a fork's copy
  since: 0.24.4
  url: https://github.com/Yaoisss/TayBellow/blob/6534f8a7aedba6bc3bc51afd3887c4233e7000f0/docs/developers/daemon-rest-api.openapi.json
qwen/acp-design:
  title: qwen-code's design of ACP over HTTP
  basis: draft
  version: as of release 0.21.14, in a fork's copy
  since: 0.22.0
  url: https://github.com/radmikasyraf/lailatulcoder-code/blob/af9a78c68e6f80836c9c6c5469fef9ea87ed06c2/docs/design/daemon-acp-http/README.md
# From pull request 5852, approved on 2026-06-30. It predates the byte budgets that qwen/acp-design has in R6.
qwen/resume-design:
  title: qwen-code's design of resumable ACP streams
  basis: draft
  version: commit 4fab5fa6a6, from before release 0.22.0
  since: 0.22.0
  url: https://github.com/QwenLM/qwen-code/blob/4fab5fa6a68ed7404307db0e99ae73caf3ce56af/docs/design/daemon-acp-http/sse-resumable-stream.md
# It has 43 types of event, like a copy as of release 0.18.3. qwen/event-bus already counts 53.
qwen/event-schema:
  title: qwen-code's event schema
  basis: draft
  version: commit 95eeb4c6a6, from before release 0.22.0
  since: 0.22.0
  url: https://github.com/QwenLM/qwen-code/blob/95eeb4c6a63f659c40c2dcd317f139bf8a9c9e9c/docs/developers/daemon/09-event-schema.md
qwen/event-bus:
  title: qwen-code's notes on its event bus
  basis: draft
  version: as of release 0.21.14, in a fork's copy
  since: 0.22.0
  url: https://github.com/radmikasyraf/lailatulcoder-code/blob/af9a78c68e6f80836c9c6c5469fef9ea87ed06c2/docs/developers/daemon/10-event-bus.md
qwen/security:
  title: qwen-code's notes on its security model
  basis: draft
  version: as of release 0.21.14, in a fork's copy
  since: 0.22.0
  url: https://github.com/radmikasyraf/lailatulcoder-code/blob/af9a78c68e6f80836c9c6c5469fef9ea87ed06c2/docs/developers/daemon/12-auth-security.md
qwen/error-taxonomy:
  title: qwen-code's error taxonomy
  basis: draft
  version: as of release 0.18.3, in a fork's copy
  since: 0.19.0
  url: https://github.com/salik702/TurboSpark/blob/49042f4c184577230dad339391078e91ee88d44e/docs/developers/daemon/18-error-taxonomy.md
