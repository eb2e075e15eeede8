name: Half a frame yields no event; a transport that resumes gets that event whole
clause: framing
level: should
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - daemon.emit: {session: $s, notes: before}
  - receive: {from: a, notes: before}
steps:
  - daemon.emit: {session: $s, notes: cut, size: 2000, cutShort: half}
  - daemon.sever: {channel: session-stream, how: close}
    when: sse
  - daemon.sever: {channel: websocket, how: close}
    when: acp-ws
  - receive: {from: a, notes: cut, only: true, or: [clean, error]}
