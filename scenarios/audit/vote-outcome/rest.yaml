name: A vote on REST settles the request
clause: vote-outcome
rule: 1
transports: rest
each:
  selected: {outcome: {outcome: selected, optionId: $reject}}
  cancelled: {outcome: {outcome: cancelled}}
  other-client: {rule: 3, transports: acp-ws, outcome: {outcome: selected, optionId: $reject}}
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
      bind: {request: requestId, reject: /data/options/kind=reject_once/optionId}
steps:
  - http: {request: POST /session/$s/permission/$request, body: {outcome: $outcome}, status: 200, reply: {$exactly: {}}}
  - hear: {type: permission_resolved, is: {data: {requestId: $request, outcome: $outcome}}}
