# The verdict of `audit --allow-prompts --long --strict` on the pinned qwen-code. docs/reference/daemon-results.md explains it.
version: 1
edition: 3
known:
  - reason: "An unknown session gives -32602, and not -32002"
    outcome: warn
    cases:
      - agent-errors/unknown-session.load/acp-http
      - agent-errors/unknown-session.load/acp-ws
      - agent-errors/unknown-session.prompt/acp-ws
  - reason: "A text block without `text` starts a turn, and gives -32603 in place of -32602"
    outcome: warn
    cases:
      - agent-errors/bad-prompt.no-text/acp-ws
  - reason: "It serves `session/list`, `resume` and `close` without advertising them, so a client that obeys ACP can't call them"
    outcome: warn
    cases:
      - agent-errors/unadvertised.list/acp-ws
      - agent-errors/unadvertised.resume/acp-ws
      - agent-errors/unadvertised.close/acp-ws
  - reason: "`initialize` gives no `agentInfo`"
    outcome: warn
    cases:
      - agent-initialize/result.name/acp-http
      - agent-initialize/result.name/acp-ws
  - reason: "`agentCapabilities` has a field of its own, `configOptions`, outside `_meta`"
    outcome: warn
    cases:
      - agent-initialize/result.own-capabilities/acp-http
      - agent-initialize/result.own-capabilities/acp-ws
  - reason: "The modes in the results of `session/new` and `session/load` have no `name`"
    outcome: fail
    cases:
      - agent-sessions/load.schema/acp-ws
      - agent-sessions/new-schema/acp-http
      - agent-sessions/new-schema/acp-ws
  - reason: "It answers `session/load` first, and replays the conversation only once another request names the session"
    outcome: fail
    cases:
      - agent-sessions/load.order/acp-ws
  - reason: "On `acp-http`, a closed session's stream ends in the middle of a frame, so `session_closed` never arrives"
    outcome: fail
    cases:
      - events-close/announced/acp-http
  - reason: "While a prompt that came over ACP runs, `DELETE /session/:id` gives 409 `session_archiving` and closes nothing"
    outcome: fail
    cases:
      - events-close/during-turn/acp-http
      - events-close/during-turn/acp-ws
  - reason: "A `session_update` has its update under `data.update`, where the documents show `data.sessionUpdate`"
    outcome: warn
    cases:
      - events-envelope/update-payload/rest
  - reason: "A POST about a session is accepted without `Acp-Session-Id`"
    outcome: warn
    cases:
      - http-transport/no-session-header/acp-http
  - reason: "The stream of an unknown session gives 403, and not 404"
    outcome: warn
    cases:
      - http-transport/refused-get.unknown-session/acp-http
  - reason: "Until the connection has loaded a session, its stream gives 403, and neither 200 nor 404"
    outcome: warn
    cases:
      - http-transport/stream-before-load/acp-http
  - reason: "An integer id above 2⁵³ comes back rounded"
    outcome: warn
    cases:
      - jsonrpc/id.64-bits/acp-http
      - jsonrpc/id.64-bits/acp-ws
  - reason: "A batch on a WebSocket gets `{\"error\": \"Batch JSON-RPC not supported\"}`, which is no JSON-RPC response"
    outcome: fail
    cases:
      - jsonrpc/bad-message.empty-batch/acp-ws
      - jsonrpc/bad-message.batch/acp-ws
  - reason: "ACP refuses a name of over 256 characters, which REST cuts short"
    outcome: warn
    cases:
      - qwen-parity/long-name/acp-http
      - qwen-parity/long-name/acp-ws
  - reason: "On ACP, `read_bytes` has no `contentBase64`, `stat` has no `type`, and `glob` gives absolute paths"
    outcome: warn
    cases:
      - qwen-parity/files.bytes/acp-http
      - qwen-parity/files.bytes/acp-ws
      - qwen-parity/files.stat/acp-http
      - qwen-parity/files.stat/acp-ws
      - qwen-parity/files.glob/acp-http
      - qwen-parity/files.glob/acp-ws
  - reason: "An agent that is made on ACP loses its `disallowedTools`, with no error"
    outcome: fail
    cases:
      - qwen-parity/agent-restriction/acp-http
      - qwen-parity/agent-restriction/acp-ws
  - reason: "`GET /workspace/env` has a cell of the kind `memory`, which isn't among the five documented kinds"
    outcome: fail
    cases:
      - qwen-workspace/kinds/rest
  - reason: "`GET /workspace/providers` shows the model's `baseUrl`, which a status is said never to do"
    outcome: fail
    cases:
      - qwen-workspace/provider-address/rest
  - reason: "A 401 has no `WWW-Authenticate` header"
    outcome: fail
    cases:
      - rest-access/challenge/rest
  - reason: "`/capabilities` lists only `rest` under `transports`, though both ACP wires work"
    outcome: warn
    cases:
      - rest-discovery/transports/acp-http
      - rest-discovery/transports/acp-ws
  - reason: "A request with `Upgrade: h2c` has its socket closed with no answer"
    outcome: warn
    cases:
      - rest-discovery/offer-of-http2/rest
  - reason: "A body in an unknown charset or encoding, or in broken gzip, gives 500"
    outcome: warn
    cases:
      - rest-errors/unreadable-body.charset/rest
      - rest-errors/unreadable-body.encoding/rest
      - rest-errors/unreadable-body.broken-gzip/rest
  - reason: "On ACP, an unknown `eventDetailMode` gives -32603 in place of -32602"
    outcome: fail
    cases:
      - rest-errors/bad-detail-mode/acp-http
      - rest-errors/bad-detail-mode/acp-ws
  - reason: "`GET /stat` gives `modifiedMs` with a fraction, where the schema says integer"
    outcome: fail
    cases:
      - rest-files/whole-milliseconds/rest
  - reason: "A turn whose model fails is also announced by `prompt_cancelled`, with the reason `forward_failed`, though nobody cancelled it"
    outcome: warn
    cases:
      - turn-course/failed.not-cancelled/rest
  - reason: "The answer to an upgrade has no `Acp-Connection-Id`"
    outcome: warn
    cases:
      - ws-transport/upgrade.connection-id/acp-ws
  - reason: "An upgrade of an unknown path has its socket closed, with no HTTP answer"
    outcome: fail
    cases:
      - ws-transport/unknown-path/acp-ws
  - reason: "A binary frame is read as a message, and answered"
    outcome: warn
    cases:
      - ws-transport/binary-frame/acp-ws
