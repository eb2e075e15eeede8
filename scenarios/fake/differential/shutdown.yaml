name: A shutdown in the middle of a turn on every wire
clause: x-differential
daemon: {}
transports: rest
setup:
  - ask: {acp: session/new, bind: {a: sessionId, client: clientId}}
  - listen: $a
  - ask: {<<: &hang {as: turn, acp: session/prompt, body: {prompt: [{type: text, text: HANG}]}}, session: $a,
          headers: {x-qwen-client-id: $client}}
  - hear: {update: agent_message_chunk}
  - connect: {as: http, wire: acp-http}
  - newSession: {by: http, as: b}
  - ask: {<<: *hang, by: http, session: $b}
  - hear: {by: http, update: agent_message_chunk}
  - connect: {as: ws, wire: acp-ws}
  - newSession: {by: ws, as: c}
  - ask: {<<: *hang, by: ws, session: $c}
  - hear: {by: ws, update: agent_message_chunk}
steps:
  - daemon.shutdown
  # What comes before these two ends is a race. The WebSocket is first, because the daemon waits for it to close.
  - hear: {by: ws, type: end, is: {code: 1000}} # not compared: frames
  - hangUp: {by: ws}
  - hear: {by: http, type: end, stream: session, is: {how: clean}} # not compared: frames
  - hear: {by: http, type: end, stream: connection, is: {how: clean}}
  - hear: {type: session_died, is: {data: {reason: daemon_shutdown}}}
  - hear: {type: end, is: {how: clean}}
