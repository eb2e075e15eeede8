name: Negotiation passes over a transport that is refused or stalls
clause: negotiate
rule: 2
# Both spellings, so that only `picks-the-best` judges them.
daemon: {transports: [rest+sse, acp-http+sse, acp-http, acp-ws]}
timerMs: 100
each:
  upgrade-refused: {transports: acp-http, fault: {daemon.answer: {op: upgrade, with: {http: {status: 403}}}}}
  upgrade-stalls: {transports: acp-http, fault: {daemon.hold: upgrade}, rule: 7}
  initialize-refused: {transports: rest, fault: {daemon.answer: {op: initialize, with: {error: {}}}}}
  initialize-reset: {transports: rest, fault: {daemon.answer: {op: initialize, with: {drop: reset}}}}
  initialize-stalls: {transports: rest, fault: {daemon.hold: initialize}, rule: 7}
  capabilities-fail: {transports: rest, fault: {daemon.answer: {op: capabilities, with: {http: {status: 502, body: <h1>No</h1>}}}}, rule: 5}
  upgrade-reset: {transports: acp-http, fault: {daemon.answer: {op: upgrade, with: {drop: reset}}}, edition: 3}
  capabilities-reset: {transports: rest, fault: {daemon.answer: {op: capabilities, with: {drop: reset}}}, rule: 5, edition: 3}
  capabilities-page: {transports: rest, fault: {daemon.answer: {op: capabilities, with: {http: {status: 200, body: <p>Sign in</p>}}}}, rule: 5, edition: 3}
steps:
  - $fault
  - transport: {via: negotiate, type: rest, probeTimeoutMs: $timer}
  - state: {type: $transport}
  - call: any
