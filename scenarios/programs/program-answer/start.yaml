name: Text that comes at once is printed too
clause: program-answer
rule: 6
transports: sse
steps:
  - program.start: HANG
  - program.listens: s
  - daemon.emit: {session: $s, chunks: later-part}
  - daemon.finish: {session: $s}
  - program.ends: {with: success, answer: ["Hello,", later-part]}
