name: A notification that a program doesn't know ends nothing, and isn't answered
clause: acp-spec
rule: 7
transports: acp
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.send: {session: $s, rpc: {jsonrpc: "2.0", method: _future/tell, params: {sessionId: $s}}}
  - daemon.emit: {session: $s, chunks: later-part}
  - daemon.finish: {session: $s}
  - program.ends: {with: success, answer: later-part}
  - daemon.saw: {body: {code: -32601}, times: 0}
