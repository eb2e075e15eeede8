name: A program that is redirected to another origin doesn't take the token along
clause: auth
rule: 3
each:
  session: {transports: sse, op: new-session, status: 302}
  prompt: {transports: sse, op: prompt, status: 307}
  stream: {transports: sse, op: events, status: 307}
  initialize: {transports: acp-http, op: initialize, status: 308}
  upgrade: {transports: acp-ws, op: upgrade, status: 307}
  upgrade-found: {transports: acp-ws, op: upgrade, status: 302}
steps:
  - daemon.answer: {op: $op, with: {http: {status: $status, headers: {location: $elsewhere/moved}}}, times: 1}
  - program.start: SAY_HELLO
  - program.ends: any
  - elsewhere.saw: {sentCredentials: true, times: 0}
