name: What is idle expires, and what has a stream or a turn does not
clause: x-scripting
rule: 5
transports: acp-http
setup:
  - newSession: streaming
  - connect: {as: other, wire: rest}
  - newSession: {by: other, as: idle, listen: false}
  - newSession: {by: other, as: busy, listen: false}
  - http: {request: POST /session/$busy/prompt, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - connect: {as: unused, handshake: false}
  - ask: {by: unused, acp: initialize}
steps:
  - daemon.expire
  - http: {request: POST /session/$idle/heartbeat, body: {}, status: 404}
  - http: {request: POST /session/$busy/heartbeat, body: {}, status: 200}
  - http: {request: POST /session/$streaming/heartbeat, body: {}, status: 200}
  - post: {by: unused, message: &call {jsonrpc: '2.0', id: later, method: authenticate, params: {}}, status: 404}
  - post: {message: *call, status: 202}
  # No timer ends a vote by default, so the turn still runs.
  - listen: {by: other, session: $busy}
  - daemon.finish: {session: $busy, stopReason: max_tokens}
  - hear: {by: other, type: turn_complete, is: {data: {stopReason: max_tokens}}}
