name: A WebSocket attaches the sessions that its requests name, and unloads them when it drops
clause: x-differential
daemon: {}
transports: acp-ws
setup:
  - newSession: {as: unprompted, listen: false}
  - newSession: {as: s, listen: false}
steps:
  # A notification attaches no session, so the first workspace event is lost. The second comes once for each session.
  - ask: {acp: _qwen/session/heartbeat, session: $s, notify: true}
  - ask: {acp: _qwen/health, rpcError: {code: -32601}}
  - http: {request: POST /workspace/agents, body: {name: unheard, <<: &agent {description: d, systemPrompt: Help with it., scope: workspace}}}
  - listen: $unprompted
  - listen: $s
  - http: {request: POST /workspace/agents, body: {name: heard, <<: *agent}}
  - ask: {acp: _qwen/session/shell, session: $s, body: {command: "true"}}
  - hear: user_shell_result
  - heard: {type: agent_changed, count: 2, each: {data: {name: heard}}}

  # Messages other than prompts are handled in order.
  - ask: {as: slow, acp: _qwen/session/context_usage, session: $s}
  - ask: {as: quick, acp: _qwen/session/heartbeat, session: $s}
  - hear: {to: _qwen/session/heartbeat}
  - heard: {to: _qwen/session/context_usage}

  # A drop unloads the sessions, and one that was never prompted is gone.
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - hear: turn_complete
  - hangUp: {}
  - http: {request: POST /session/$unprompted/heartbeat, body: {}, status: 404, eventually: true}
  - http: {request: POST /session/$s/heartbeat, body: {}, status: 404, eventually: true}
  - connect: next
  - ask: {by: next, acp: session/load, session: $unprompted, exactly: true, rpcError: {message: {$contains: No session}}}
  - ask: {by: next, acp: session/load, session: $s, exactly: true}
  - listen: {by: next, session: $s}
  - hear: {by: next, type: replay_complete}

  # A session that REST closes before it is attached.
  - connect: late
  - newSession: {by: late, as: closed, listen: false}
  - http: DELETE /session/$closed
  - ask: {by: late, acp: _qwen/session/heartbeat, session: $closed, rpcError: {message: {$contains: No session}}}
  - hear: {by: late, type: stream_error}
  - ask: {by: late, acp: _qwen/session/heartbeat, session: $closed, rpcError: {message: {$contains: not owned}}}
