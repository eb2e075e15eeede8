name: Events come through intact, however the wire frames them
clause: framing
rule: {sse: 1, acp-ws: 2}
# A row's `control` is the part of its framing that another row tests. Only cuts within a character need wide ones.
each:
  every-byte-a-chunk: {framing: {chunk: 1}, control: {}, text: é中🦀}
  chunks-across-frames: {framing: {chunk: 97}, control: {}, text: plain}
  multi-line: {framing: {multiline: true}, control: {}, text: plain}
  crlf: {transports: sse, framing: {lineEnd: crlf}, control: {}, text: plain}
  # Taking a split CRLF for two line ends would dispatch half of the data.
  split-crlf: {transports: sse, framing: {lineEnd: crlf, chunk: 1, multiline: true}, control: {lineEnd: crlf, multiline: true}, text: plain}
  comments: {transports: sse, framing: {comments: true, multiline: true}, control: {multiline: true}, text: plain}
  no-space: {transports: sse, framing: {noSpace: true}, control: {}, text: plain}
  bare-cr: {transports: sse, framing: {lineEnd: cr}, control: {}, text: plain, rule: 4}
  fragments: {transports: acp-ws, framing: {fragment: 1}, control: {}, text: é中🦀}
  pings: {transports: acp-ws, framing: {pings: true}, control: {}, text: plain}
  pings-between-fragments: {transports: acp-ws, framing: {pings: true, fragment: 64}, control: {fragment: 64}, text: plain}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.framing: $control
  - daemon.emit: {session: $s, notes: control, text: $text}
  - receive: {from: a, notes: control}
steps:
  - daemon.framing: $framing
  # The last is never asked for, since a parser may wait to see what follows a CR.
  - daemon.emit: {session: $s, notes: [one, two, trailing], text: $text}
  - receive: {from: a, notes: [one, two]}
