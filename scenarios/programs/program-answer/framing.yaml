name: The answer is whole, however it is framed
clause: program-answer
rule: 2
each:
  every-byte-a-chunk: {transports: sse, framing: {chunk: 1}}
  chunks-across-frames: {transports: sse, framing: {chunk: 97}}
  multi-line: {transports: sse, framing: {multiline: true}}
  crlf: {transports: sse, framing: {lineEnd: crlf}}
  split-crlf: {transports: sse, framing: {lineEnd: crlf, chunk: 1}}
  no-space: {transports: sse, framing: {noSpace: true}}
  every-byte-a-fragment: {transports: acp-ws, framing: {fragment: 1}}
  fragments: {transports: acp-ws, framing: {fragment: 97}}
  pings: {transports: acp-ws, framing: {pings: true}}
  pings-between-fragments: {transports: acp-ws, framing: {pings: true, fragment: 64}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.framing: $framing
  - daemon.emit: {session: $s, chunks: [first-é中🦀, second-part]}
  - daemon.framing: {}
  # Lets it read those frames first, so that they don't spoil the end of the turn too.
  - program.listens: s
  - daemon.finish: {session: $s}
  - program.ends: {with: success, answer: [first-é中🦀, second-part]}
