name: A request is answered while a session is being set up
clause: acp-permissions
rule: 5
typed: only
transports: acp
each:
  new: {method: session/new, params: {}, calls: 2}
  # Over HTTP, a client may replace the session's stream as it loads, and lose the request with the old one.
  load: {transports: acp-ws, method: session/load, params: {sessionId: $s}, calls: 1}
  resume: {transports: acp-ws, method: session/resume, params: {sessionId: $s}, calls: 1, edition: 3}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.hold: $method
  - start: {as: pending, request: $method, body: $params}
  - daemon.saw: {op: $method, atLeast: $calls}
steps:
  - daemon.send:
      session: $s
      rpc: {jsonrpc: "2.0", id: r1, method: session/request_permission, params: {sessionId: $s, toolCall: {toolCallId: call-1}, options: [{optionId: allow, name: Allow, kind: allow_once}]}}
  - next: {from: a, containing: call-1, bind: {request: /data/requestId}}
  - respond: {to: $request, with: {outcome: {outcome: selected, optionId: allow}}}
  - daemon.saw: {rpcId: r1, body: {outcome: {optionId: allow}}}
  - daemon.release: $method
  - await: pending
