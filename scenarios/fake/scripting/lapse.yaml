name: A lapse ends the ownership of a session, and then the connection
clause: x-scripting
rule: 5
transports: acp-http
setup:
  - newSession: s
steps:
  - daemon.sever: {channel: session-stream, session: $s, how: reset}
  - ask: {acp: _qwen/session/heartbeat, session: $s, reply: {sessionId: $s}}
  - daemon.lapse
  - ask: {acp: _qwen/session/heartbeat, session: $s, rpcError: {code: -32602}}

  - daemon.sever: {channel: connection-stream, how: reset}
  - post: {message: &call {jsonrpc: '2.0', id: later, method: session/list, params: {}}, status: 202}
  - daemon.lapse
  - post: {message: *call, status: 404}
