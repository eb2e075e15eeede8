name: What an `acp-http` session stream gets when it opens late
clause: x-differential
transports: acp-http
daemon: {ringSize: 32}
setup:
  - connect: {as: watcher, wire: rest}
steps:
  # A turn with no session stream, and then a stream with no cursor.
  - newSession: {as: s, listen: false}
  - listen: {by: watcher, session: $s, as: first}
  - ask: &hello {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - hear: {by: watcher, type: turn_complete, stream: first}
  - listen: {session: $s, as: plain}
  # The shell's events show that no other came before them.
  - ask: &shell {acp: _qwen/session/shell, session: $s, body: {command: "true"}}
  - hear: {type: user_shell_result, stream: plain}
  - heard: {to: session/prompt, stream: plain, count: 1}

  # The same, with a cursor.
  - newSession: {as: s, listen: false}
  - listen: {by: watcher, session: $s, as: second}
  - ask: *hello
  - hear: {by: watcher, type: turn_complete, stream: second}
  - listen: {session: $s, as: replay, headers: &start {last-event-id: 0}}
  - ask: *shell
  - hear: {type: user_shell_result, stream: replay}
  - heard: {type: turn_complete, stream: replay, count: 1}

  # Other connections get the history in one chunk after a load, and as it came after a resume.
  - connect: loader
  - ask: {by: loader, acp: session/load, session: $s, exactly: true}
  - listen: {by: loader, session: $s, headers: *start}
  - hear: {by: loader, type: replay_complete}
  - heard: {by: loader, update: agent_message_chunk, count: 1}
  - connect: resumer
  - ask: {by: resumer, acp: session/resume, session: $s, exactly: true}
  - listen: {by: resumer, session: $s, headers: *start}
  - hear: {by: resumer, type: replay_complete}
  - heard: {by: resumer, update: agent_message_chunk, count: 2}

  # A session that REST closes.
  - http: DELETE /session/$s
  - hear: {type: end, stream: replay}
  - ask: {acp: _qwen/session/heartbeat, session: $s, rpcError: {message: {$contains: not owned}}}

  # And one that it closes before there is a stream.
  - newSession: {as: s, listen: false}
  - http: DELETE /session/$s
  - ask: {acp: _qwen/session/heartbeat, session: $s, rpcError: {message: {$contains: No session}}}
  - listen: {session: $s, as: late}
  - hear: {type: end, stream: late}
  - listen: {session: $s, as: later, status: 403}
