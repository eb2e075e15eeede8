name: A permission request has the event's id, not that of its JSON-RPC request
clause: monotonic-ids
rule: {sse: 2, acp-ws: 4}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Create the file $unique.txt. WRITE_FILE}]}}
  - next: {from: a, containing: proceed_once, bind: {event: ""}}
steps:
  - ids: a
  - check: {that: event, is: {id: {$type: number}}}
    when: sse
