name: What happens after 10, 15 and 30 seconds
clause: x-differential
daemon: {}
transports: acp-http
long: true
# All timers run at once, and only lower bounds count. Node's timers may fire a little early by another clock.
# A stopwatch is a WebSocket: the `afterMs` of its pong is the time since it connected.
setup:
  - connect: {as: stopwatch, wire: acp-ws}
  - connect: {as: uninitialized, wire: acp-ws, handshake: false}
  - connect: {as: rest, wire: rest}
  - newSession: {by: rest, as: quiet}
  - connect: idle

  - newSession: s
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk}
  - connect: {as: watcher, wire: rest}
  - listen: {by: watcher, session: $s}
  - connect: {as: leaver, handshake: false}
  - post: {by: leaver, message: {jsonrpc: "2.0", id: 0, method: initialize, params: {protocolVersion: 1}},
           bindHeaders: {connection: acp-connection-id}}
  - listen: {by: leaver}
steps:
  - connect: {as: grace-stopwatch, wire: acp-ws}
  - hangUp: session
  - hangUp: {by: leaver}

  # A connection with no stream ends.
  - http: {request: POST /acp, headers: {acp-connection-id: $connection}, body: {jsonrpc: "2.0", method: nudge},
           status: 404, eventually: true}
    withinMs: 180000
  - post: {by: grace-stopwatch, frame: ping, rawBody: tick}
  - hear: {by: grace-stopwatch, type: pong, is: {afterMs: {$atLeast: 9900}}}

  # A session with no stream loses its turn and its owner.
  - hear: {by: watcher, type: turn_complete, is: {data: {stopReason: cancelled}}}
  - listen: {session: $s, as: late, status: 403}
  - ask: {acp: _qwen/session/heartbeat, session: $s, rpcError: {message: {$contains: not owned}}}

  - hear: {by: rest, type: comment, is: {comment: heartbeat}}
    withinMs: 120000
  - post: {by: stopwatch, frame: ping, rawBody: tick}
  - hear: {by: stopwatch, type: pong, is: {afterMs: {$atLeast: 14900}}}
  - hear: {by: idle, type: comment, is: {comment: hb}}
    withinMs: 120000

  - hear: {by: uninitialized, type: end, is: {code: 1002}}
    withinMs: 120000
