name: Text that was on its way when the stream was cut is not left out
clause: program-answer
rule: 4
transports: sse
each:
  reset: {cut: {how: reset, channel: session-stream}, keep: half}
  closed: {cut: {how: close, channel: session-stream}, keep: half}
  ended: {cut: {how: end, channel: session-stream}, keep: half}
  half-closed: {cut: {how: half-close, channel: session-stream}, keep: half}
  before-the-blank-line: {cut: {how: close, channel: session-stream}, keep: all-but-the-end}
  every-socket: {cut: reset, keep: half}
setup:
  - program.start: HANG
  - program.listens: s
  - daemon.emit: {session: $s, chunks: first-part}
steps:
  - daemon.emit: {session: $s, chunks: second-part, cutShort: $keep}
  - daemon.emit: {session: $s, chunks: third-part}
  - daemon.sever: $cut
  - program.listens: s
  - daemon.emit: {session: $s, chunks: fourth-part}
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: [first-part, second-part, third-part, fourth-part]}
