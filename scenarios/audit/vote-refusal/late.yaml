name: The second vote loses
clause: vote-refusal
rule: 2
transports: rest
setup:
  - assume: {that: capabilities, is: {policy: {permission: first-responder}}, or: the first vote doesn't decide}
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear:
      type: permission_request
      where: {data: {options: {$some: {kind: reject_once}}}}
      unless: {type: {$oneOf: [permission_request, turn_complete, turn_error]}}
      or: the model asked for nothing that can be rejected once
      bind: {request: /data/requestId, reject: /data/options/kind=reject_once/optionId}
  - http: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: selected, optionId: $reject}}}
steps:
  - http: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: cancelled}}, status: 404}
