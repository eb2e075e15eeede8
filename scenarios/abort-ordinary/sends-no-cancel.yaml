name: An aborted call is rejected as aborted, and sends no cancel
clause: abort-ordinary
rule: 2
each:
  workspace: {op: $anyOp, request: any, body: null}
  names-a-session: {op: context, request: GET /session/$s/context, body: null}
  like-a-prompt: {op: btw, request: POST /session/$s/btw, body: {question: prompt}}
  # On `acp-http`, this reply shares a stream with a prompt's.
  set-model: {op: set-model, request: POST /session/$s/model, body: {modelId: other}, edition: 3}
setup:
  - session: s
  - daemon.hold: $op
  - start: {as: slow, request: $request, body: $body}
  - daemon.saw: $op
steps:
  - abort: slow
  - await: {call: slow, error: aborted}
  - call: POST /session/$s/heartbeat
  - daemon.saw: {op: cancel, times: 0}
