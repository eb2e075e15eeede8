name: A JSON-RPC error keeps its code, message and data, whichever call it answers
clause: acp-calls
rule: 3
edition: 3
typed: only
transports: acp
each:
  prompt: {method: session/prompt, params: {sessionId: $s, prompt: [{type: text, text: SAY_HELLO}]}}
  load: {method: session/load, params: {sessionId: $s}}
  set-mode: {method: session/set_mode, params: {sessionId: $s, modeId: plan}}
  extension: {method: _team/widgets/list, params: {}}
setup:
  - session: s
  - daemon.answer: {op: $method, with: {error: {rpc: &rpc {code: -32602, message: Not now, data: {limit: 0}}}}}
steps:
  - call: {request: $method, body: $params, rpcError: *rpc}
  - call: any
