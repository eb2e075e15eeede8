name: The handler's answer goes back once, under the request's own id
clause: acp-permissions
rule: 2
typed: only
transports: acp
each:
  text-id: {id: r1, outcome: {outcome: selected, optionId: allow}}
  digits-as-text: {id: "7", outcome: {outcome: selected, optionId: allow}}
  zero-id: {id: 0, outcome: {outcome: selected, optionId: allow}}
  wide-id: {id: 4294967297, outcome: {outcome: selected, optionId: allow}}
  cancelled: {id: 7, outcome: {outcome: cancelled}}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - daemon.send:
      session: $s
      rpc: {jsonrpc: "2.0", id: $id, method: session/request_permission, params: {sessionId: $s, toolCall: {toolCallId: call-1}, options: [{optionId: allow, name: Allow, kind: allow_once}]}}
  - next: {from: a, containing: call-1, bind: {request: /data/requestId}}
  - respond: {to: $request, with: {outcome: $outcome}}
  - daemon.saw: {rpcId: $id, body: {outcome: $outcome}, times: 1}
