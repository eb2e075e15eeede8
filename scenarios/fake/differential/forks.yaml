name: Forking a session, deleting the fork, and detaching
clause: x-differential
daemon: {}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  - listen: $s
steps:
  # An empty session can't be forked, and neither can a busy one.
  - ask: {<<: &fork {rest: POST /session/$s/branch, acp: session/fork, session: $s, headers: $me, exactly: true},
          body: {}, status: 500, rpcError: {code: -32603}}
  - ask: {<<: &prompt {as: turn, acp: session/prompt, session: $s, headers: $me}, body: {prompt: [{type: text, text: one}]}}
  - hear: {type: turn_complete, bind: {point: /data/branchPoint/checkpointUuid}}
  - ask: {<<: *prompt, body: {prompt: [{type: text, text: HANG}]}}
  - hear: {update: agent_message_chunk, after: {type: turn_complete}}
  - ask: {<<: *fork, body: {}, status: 409, rpcError: {code: -32603}}
  - ask: {acp: session/cancel, session: $s, headers: $me}
  - hear: turn_complete

  # ACP ignores `atRecordId`.
  - ask: {<<: *fork, body: {atRecordId: 1}, status: 400}
  - ask: {<<: *fork, body: {atRecordId: other}, status: 409}
  - ask: {<<: *fork, body: {atRecordId: $point, name: early}, status: 201, bind: {early: /sessionId}}
  - {when: rest, http: {request: POST /session/$early/load, body: {}, reply: {compactedReplay: {$not: {$contains: HANG}}}}}
  - {when: rest, ask: {<<: *fork, body: {atRecordId: $point}, status: 201, reply: {displayName: one(1)}}}
  # A whole fork's history has less `_meta` on the real daemon.
  - {when: rest, http: {request: POST /session/$s/branch, bind: {first: /liveJournal/0/data/update/content}}} # not compared: liveJournal
  - {when: rest, check: {that: first, is: {$exactly: {type: text, text: one}}}}

  - http: {request: POST /sessions/delete, body: {sessionIds: [$early, $unique]}, reply: {removed: [$early], notFound: [$unique]}}
  - ask: {rest: POST /sessions/delete, acp: _qwen/sessions/delete, headers: $me, body: {sessionIds: []},
          status: 400, rpcError: {code: -32602}}

  - ask: {rest: POST /session/$s/detach, acp: _qwen/session/detach, session: $s, headers: $me, body: {}, status: 204}
  - ask: {rest: POST /session/$s/heartbeat, acp: _qwen/session/heartbeat, session: $s, headers: $me, body: {},
          status: 400, rpcError: {message: {$contains: is not registered}}}
