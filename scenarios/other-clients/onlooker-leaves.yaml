name: An onlooker that stops following leaves another client's permission request open
clause: other-clients
rule: 1
each:
  leave: {end: {leave: a}}
  abort: {end: {abort: a}}
setup:
  - bystander: {request: POST /session, body: {sessionScope: thread}, bind: {s: sessionId}}
  - call: POST /session/$s/resume
  - subscribe: {as: a, session: $s}
  - bystander: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
  - next: {from: a, containing: proceed_once, bind: {request: requestId}}
steps:
  - $end
  - call: any
  - outlast: 20
  - {daemon.lapse: , when: acp-http}
  - bystander: {request: POST /session/$s/permission/$request, body: {outcome: {outcome: selected, optionId: cancel}}, verifies: true, status: 200}
