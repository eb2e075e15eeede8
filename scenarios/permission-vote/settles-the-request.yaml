name: A vote gives 200, and settles the request
clause: permission-vote
rule: 2
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
  - next: {from: a, containing: proceed_once, bind: {request: requestId}}
steps:
  - call: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: selected, optionId: cancel}}, status: 200}
  - next: {from: a, containing: $request, is: {$contains: selected}}
