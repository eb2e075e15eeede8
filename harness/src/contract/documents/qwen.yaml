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
