name: REST replays a session's events, and loads it while it is open or closed
clause: x-differential
daemon: {ringSize: 32}
transports: rest
setup:
  - ask: {acp: session/new, bind: {s: sessionId, client: clientId}}
  - listen: $s
steps:
  - ask: {<<: &mine {session: $s, headers: &me {x-qwen-client-id: $client}}, acp: session/prompt,
          body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - hear: turn_complete
  - listen: {session: $s, as: replay, headers: {last-event-id: 0}}
  - hear: {type: replay_complete, stream: replay}
  - heard: {stream: replay, inOrder: [{update: user_message_chunk}, {update: agent_message_chunk}, {type: turn_complete}]}
  - hangUp: replay

  - ask: {<<: *mine, acp: session/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk, stream: session, after: {type: turn_complete}}
  - ask: {<<: *mine, acp: session/load, reply: {attached: true, hasActivePrompt: true}}
  - ask: {<<: *mine, acp: session/cancel}
  - hear: {type: turn_complete, stream: session}

  # A closed session is loaded from its transcript.
  - http: {request: POST /session/$s/shell, headers: *me, body: {command: "true"}}
  - hear: user_shell_result
  - ask: {<<: *mine, acp: session/close}
  - ask: {acp: session/load, session: $s, reply: {attached: false, compactedReplay: {$contains: SAY_HELLO}}}
  - listen: {session: $s, as: loaded, headers: {last-event-id: 0}}
  - hear: {type: fields, stream: loaded}
  # The reason depends on whether the commands have been announced.
  - hear: {stream: loaded, is: {type: state_resync_required}} # not compared: frames

  # Without a prompt, only a name makes a session outlive its closing.
  - ask: &new {acp: session/new, bind: {s: sessionId, client: clientId}}
  - http: {request: PATCH /session/$s/metadata, headers: *me, body: {}}
  - ask: {<<: *mine, acp: session/close}
  - ask: {acp: session/load, session: $s, status: 404}
  - ask: *new
  - http: {request: PATCH /session/$s/metadata, headers: *me, body: {displayName: kept}}
  - ask: {<<: *mine, acp: session/close}
  - ask: {acp: session/load, session: $s, status: 200}
