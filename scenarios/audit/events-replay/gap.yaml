name: Events that are gone aren't skipped in silence
clause: events-replay
rule: 5
transports: rest
setup:
  # Filling the ring would take thousands of events, but a session that is loaded anew has a past that isn't in it.
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - http: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: Say hello. Use no tool. SAY_HELLO}]}}
  - hear:
      type: turn_complete
      unless: {type: {$oneOf: [permission_request, turn_error]}}
      or: the model didn't simply answer
  - http: {request: DELETE /session/$s}
  - http: {request: POST /session/$s/load, body: {}}
steps:
  - listen: {session: $s, as: resumed, headers: {Last-Event-ID: '0'}}
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Live}}
  - hear:
      stream: resumed
      where: {$oneOf: [{id: {$type: integer}}, {type: state_resync_required}]}
      is: {$oneOf: [{id: 1}, {type: state_resync_required}]}
