name: A program's prompt has the headers that ACP over HTTP asks for
clause: acp-transport
transports: acp-http
each:
  session: {rule: 2, headers: {acp-session-id: $s}}
  cookie: {rule: 3, headers: {cookie: {$contains: affinity=one}}}
setup:
  - daemon.framing: {cookie: true}
  - program.start: SAY_HELLO
  - program.listens: s
steps:
  - program.ends: any
  - daemon.saw: {op: prompt, headers: $headers}
