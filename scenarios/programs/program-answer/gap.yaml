name: Text that the daemon can no longer replay is not left out
clause: program-answer
rule: 4
transports: sse
daemon: {ringSize: 4}
setup:
  - program.start: HANG
  - program.listens: s
  - daemon.emit: {session: $s, chunks: first-part}
steps:
  - daemon.emit: {session: $s, chunks: second-part, cutShort: half}
  - daemon.emit: {session: $s, count: 8}
  - daemon.sever: {how: close, channel: session-stream}
  - program.listens: s
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: [first-part, second-part, "[note 8]"]}
