name: A session is listed, named, closed and loaded
clause: tour
steps:
  - newSession: s
  - ask: {rest: POST /session/$s/heartbeat, acp: _qwen/session/heartbeat, session: $s, body: {}, status: any}
  # Before it has a name, which is saved at no fixed point.
  - ask: {rest: GET /workspace/$encodedWorkspace/sessions, acp: session/list, params: {cwd: $workspace}, status: any}
  - ask:
      rest: PATCH /session/$s/metadata
      acp: _qwen/session/update_metadata
      session: $s
      body: {displayName: Tour}
      params: {metadata: {displayName: Tour}}
  - hear: session_metadata_updated
  - ask: {acp: session/close, session: $s}
  - hear: session_closed
    when: rest
  - ask: {acp: session/load, session: $s, status: any}
