name: A program that reconnects sends the token again
clause: auth
rule: 1
transports: sse
each:
  reset: {cut: reset}
  ended: {cut: {how: end, channel: session-stream}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.sever: $cut
  - program.listens: s
  - daemon.saw: {authorized: false, times: 0}
  - daemon.finish: {session: $s}
  - program.ends: any
  - daemon.saw: {authorized: false, times: 0}
