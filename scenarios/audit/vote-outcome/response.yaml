name: A JSON-RPC response settles the request
clause: vote-outcome
transports: acp
each:
  selected: {rule: 2, result: {outcome: &reject {outcome: selected, optionId: $reject}}, outcome: *reject}
  malformed: {rule: 5, transports: acp-http, result: {}, outcome: {outcome: cancelled}}
setup:
  - assume: {that: capabilities, is: {policy: {permission: first-responder}}, or: the first vote doesn't decide}
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear:
      type: permission_request
      where: {data: {options: {$some: {kind: reject_once}}}}
      unless: {type: {$oneOf: [permission_request, turn_complete, turn_error]}}
      or: the model asked for nothing that can be rejected once
      bind: {rpcId: /message/id, request: requestId, reject: /data/options/kind=reject_once/optionId}
steps:
  - post: {session: $s, message: {jsonrpc: '2.0', id: $rpcId, result: $result}}
  - hear: {type: permission_resolved, is: {data: {requestId: $request, outcome: $outcome}}}
