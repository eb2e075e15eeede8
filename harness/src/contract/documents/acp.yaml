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
