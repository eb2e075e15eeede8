name: A turn is cancelled when its client has gone
clause: qwen-acp
each:
  politely: {rule: 9, transports: acp, leave: {hangUp: {politely: true}}, grace: 0}
  dropped-socket: {rule: 9, transports: acp-ws, leave: {hangUp: {}}, grace: 0}
  dropped-stream: {rule: 14, transports: acp-http, long: true, leave: {hangUp: {stream: session}}, grace: 10000}
setup:
  - newSession: s
  - connect: {as: watcher, wire: rest}
  - listen: {by: watcher, session: $s}
  - ask: {acp: session/prompt, session: $s, as: turn, params: {prompt: [{type: text, text: Count to 2000 and use no tools. HANG}]}}
  - hear: {update: agent_message_chunk, unless: {$oneOf: [to: session/prompt, type: permission_request]}, or: the model didn't start to count}
steps:
  - $leave
  - outlast: $grace
  - hear:
      by: watcher
      type: turn_complete
      is: {data: {stopReason: cancelled}}
      unlessAlready: {data: {stopReason: {$oneOf: [end_turn, max_tokens, max_turn_requests, refusal]}}}
      or: the turn ended first
