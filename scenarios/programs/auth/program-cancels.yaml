name: A program's cancel has the token
clause: auth
rule: 1
transports: sse
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - program.interrupt
  - program.ends: any
  - daemon.saw: {authorized: false, times: 0}
