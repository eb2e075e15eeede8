name: A request whose token is refused isn't made again and again
clause: program-retry
rule: 3
each:
  session: {transports: sse, op: new-session}
  prompt: {transports: sse, op: prompt}
  upgrade: {transports: acp-ws, op: upgrade}
steps:
  - daemon.answer: {op: $op, with: {http: {status: 401}}}
  - program.start: SAY_HELLO
  - program.ends: any
  - daemon.saw: {op: $op, atMost: 2}
