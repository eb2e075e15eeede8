name: A stream that is lost twice repeats nothing
clause: program-answer
rule: 5
transports: sse
slow: true
each:
  reset: {how: reset}
  closed: {how: close}
  ended: {how: end}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - repeat:
      times: 2
      steps:
        - daemon.emit: {session: $s, chunks: part-$i}
        - daemon.sever: {how: $how, channel: session-stream}
        - program.listens: s
  - daemon.emit: {session: $s, chunks: last-part}
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: [part-1, part-2, last-part]}
