name: The agent dies in the middle of a turn on every wire
clause: x-differential
daemon: {}
transports: rest
setup:
  - ask: {acp: session/new, bind: {a: sessionId, client: clientId}}
  - listen: $a
  - ask: {<<: &hello {as: turn, acp: session/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}, session: $a,
          headers: &me {x-qwen-client-id: $client}}
  - hear: turn_complete
  - ask: {<<: &hang {as: turn, acp: session/prompt, body: {prompt: [{type: text, text: HANG}]}}, session: $a, headers: *me}
  - hear: &hanging {update: agent_message_chunk, after: {type: turn_complete}}

  - connect: {as: http, wire: acp-http}
  - newSession: {by: http, as: b}
  - ask: {<<: *hello, by: http, session: $b}
  - hear: {by: http, type: turn_complete}
  - ask: {<<: *hang, by: http, session: $b}
  - hear: {<<: *hanging, by: http}

  - connect: {as: ws, wire: acp-ws}
  - newSession: {by: ws, as: c}
  - ask: {<<: *hello, by: ws, session: $c}
  - hear: {by: ws, type: turn_complete}
  - ask: {<<: *hang, by: ws, session: $c}
  - hear: {<<: *hanging, by: ws}

  - ask: {acp: session/prompt, session: $a, headers: *me, body: {prompt: [{type: text, text: queued}]}}
steps:
  - daemon.kill

  - hear: end
  - heard: {inOrder: [{type: turn_error}, {type: pending_prompt_started}, {type: turn_error}, {type: session_died}]}
  - http: {request: POST /session/$a/heartbeat, headers: *me, body: {}, status: 404}
  - ask: {acp: session/resume, session: $a, headers: *me}

  - hear: {by: http, type: end}
  - heard: {by: http, type: turn_error}
  - ask: {by: http, acp: _qwen/session/heartbeat, session: $b, rpcError: &disowned {message: {$contains: not owned}}}
  - ask: {by: http, acp: session/resume, session: $b, exactly: true}

  - hear: {by: ws, type: session_died}
  - heard: {by: ws, type: turn_error}
  - ask: {by: ws, acp: _qwen/session/heartbeat, session: $c, rpcError: *disowned}
  - ask: {by: ws, acp: session/resume, session: $c, exactly: true}
