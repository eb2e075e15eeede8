name: A session that has ended can be loaded, followed and prompted on the same transport
clause: session-end
rule: 5
each:
  closed: {ending: {call: DELETE /session/$s}}
  killed: {ending: daemon.kill}
  closed-by-another: {ending: {bystander: DELETE /session/$s}, edition: 3}
setup:
  - session: s
  - subscribe: {as: first, session: $s}
  - bystander: {request: PATCH /session/$s/metadata, body: {displayName: kept}}
  # Ids start over after the reload, below these.
  - daemon.emit: {session: $s, count: 7}
  - receive: {from: first, count: 7}
  - $ending
  - ends: {from: first, with: [clean, error]}
steps:
  - call: {request: POST /session/$s/resume, body: {}, eventually: true}
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: after}
  - next: {from: a, containing: "[note after]"}
  - call: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
