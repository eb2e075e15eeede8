name: An emitted permission request can be voted on by a response
clause: x-scripting
rule: 4
transports: acp
setup:
  - newSession: s
steps:
  - daemon.emit: {session: $s, type: permission_request, data: {requestId: r, sessionId: $s}}
  - hear: {type: permission_request, bind: {id: /message/id}}
  - post: {session: $s, message: {jsonrpc: '2.0', id: $id, result: {outcome: &choice {outcome: selected, optionId: any}}}}
  - hear: permission_resolved
  - daemon.saw: {op: vote, params: {$exactly: {requestId: r, outcome: *choice}}, times: 1}
