name: A program ends when its turn has ended while its stream was broken
clause: program-end
rule: 1
transports: sse
each:
  reset: {how: reset}
  closed: {how: close}
  ended: {how: end}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.emit: {session: $s, chunks: last-part, cutShort: half}
  - daemon.finish: {session: $s}
  - daemon.sever: {how: $how, channel: session-stream}
  - program.ends: any
