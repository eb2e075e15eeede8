name: Other clients try to close a session, leave it, and close it
clause: x-differential
daemon: {}
transports: acp
setup:
  - newSession: s
  - connect: other
  - ask: {by: other, acp: session/resume, session: $s, exactly: true}
  - listen: {by: other, session: $s}
steps:
  - ask: {as: turn, acp: session/prompt, session: $s, body: {prompt: [{type: text, text: WRITE_FILE}]}}
  - hear: permission_request
  - hear: {by: other, type: permission_request}
  - http: {request: DELETE /session/$s, status: 409}
  - http: {request: POST /sessions/delete, body: {sessionIds: [$s]}, reply: {removed: [], errors: [{sessionId: $s}]}}
  - ask: {by: other, acp: session/close, session: $s, rpcError: {data: {errorKind: session_archiving}}}

  # The onlooker's leaving cancels the request.
  - {when: acp-http, hangUp: {by: other, politely: true}}
  - hangUp: {by: other}
  - hear: {type: permission_resolved, is: {data: {outcome: {outcome: cancelled}}}}
  - hear: turn_complete

  # Another client closes the session, and it is loaded again.
  - http: {request: DELETE /session/$s, status: 204}
  - {when: acp-http, hear: end}
  - {when: acp-ws, hear: session_closed}
  - ask: {acp: _qwen/session/heartbeat, session: $s, rpcError: {message: {$contains: not owned}}}
  - ask: {acp: session/resume, session: $s, exactly: true}
  - {when: acp-http, listen: {session: $s, as: again, headers: {last-event-id: 1, x-qwen-event-epoch: stale}}}
  - {when: acp-http, hear: state_resync_required}
