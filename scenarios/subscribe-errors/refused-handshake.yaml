name: A subscription whose upgrade or initialize is refused gives an error with the status
clause: subscribe-errors
rule: 1
edition: 3
transports: acp
pageLimit: {acp-ws: hidden-upgrade}
each:
  whole: {endless: false}
  endless: {endless: true, rule: 4}
steps:
  - daemon.answer: {op: initialize, with: &refusal {http: {status: 503, body: <h1>Not now</h1>, endless: $endless}}}
    when: acp-http
  - daemon.answer: {op: upgrade, with: *refusal}
    when: acp-ws
  - subscribe: {as: a, session: $unique, live: false}
  - ends: {from: a, with: error, status: 503, only: true}
