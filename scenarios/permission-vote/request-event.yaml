name: A permission request arrives as a permission_request event with its id
clause: permission-vote
rule: 1
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
steps:
  - next: {from: a, containing: proceed_once, is: {type: permission_request, data: {requestId: {$type: string}}}, bind: {request: /data/requestId}}
  # It is the id that every other client knows, and nobody has voted yet.
  - bystander: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: cancelled}}, status: 200, verifies: true}
