name: A close that another client's turn prevents gives 409, and ends nothing
clause: other-clients
rule: 3
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - connect: {as: other, wire: acp-http}
  - ask: {by: other, acp: session/resume, session: $s}
  - ask: {by: other, as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
steps:
  - call: {request: DELETE /session/$s, status: [4xx, 5xx]}
  - daemon.emit: {session: $s, notes: after}
  - receive: {from: a, notes: after}
