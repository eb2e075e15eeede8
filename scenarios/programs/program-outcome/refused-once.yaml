name: After a request goes wrong once, the program gets its answer or fails
clause: program-outcome
rule: 2
each:
  session-error: {op: new-session, with: {error: {status: 500}}}
  session-dropped: {op: new-session, with: {drop: reset}}
  session-gateway: {transports: sse, op: new-session, with: {http: {status: 502, body: <h1>Bad Gateway</h1>}}}
  prompt-error: {op: prompt, with: {error: {status: 500}}}
  prompt-dropped: {op: prompt, with: {drop: reset}}
  prompt-gateway: {transports: sse, op: prompt, with: {http: {status: 504, body: <h1>Gateway Timeout</h1>}}}
  stream-gateway: {transports: sse, op: events, with: {http: {status: 502, body: <h1>Bad Gateway</h1>}}}
  initialize-error: {transports: acp, op: initialize, with: {error: {status: 500}}}
  upgrade-gateway: {transports: acp-ws, op: upgrade, with: {http: {status: 502, body: <h1>Bad Gateway</h1>}}}
steps:
  - daemon.answer: {op: $op, with: $with, times: 1}
  - program.start: SAY_HELLO
  - program.ends: {with: any, answer: world.}
