name: A vote on a request that is settled gives 404, or the 409 that the wire carried
clause: permission-vote
rule: 3
each:
  second-vote: {first: {call: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: cancelled}}, status: any}}}
  after-another-voter: {first: {bystander: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: cancelled}}, verifies: true}}}
  after-a-cancel: {first: {bystander: POST /session/$s/cancel}}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
  - next: {from: a, containing: proceed_once, bind: {request: requestId}}
  - $first
  - next: {from: a, containing: turn_complete}
steps:
  - call: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: cancelled}}, status: [404, 409]}
