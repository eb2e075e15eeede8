name: REST gives a session's transcript, in pages and as a file
clause: x-differential
daemon: {}
transports: rest
setup:
  - ask: {acp: session/new, bind: {s: sessionId}}
  - listen: $s
steps:
  # Nothing is on disk before the first prompt.
  - http: {request: GET /session/$s/transcript, status: 404}
  - http: {request: GET /session/$s/export, status: 404}
  - ask: {acp: session/prompt, session: $s, body: {prompt: [{type: text, text: SAY_HELLO <b>}]}}
  - hear: turn_complete
  # The daemon writes late, but has written all once the session is closed.
  - http: {request: DELETE /session/$s}

  # The real daemon's pages also hold records of timing, and records that give no event.
  - http: # not compared: events
      request: GET /session/$s/transcript
      replyHeaders: {cache-control: no-store}
      reply: {hasMore: false, events: &answer {$some: {data: {sessionUpdate: agent_message_chunk, content: {text: "Hello, world."}}}}}
  - http:
      request: GET /session/$s/transcript?limit=1
      reply: {hasMore: true, events: [{data: {content: {text: SAY_HELLO <b>}}}]}
      bind: {cursor: nextCursor}
  - http: {request: GET /session/$s/transcript?cursor=$cursor, reply: {hasMore: false, events: *answer}} # not compared: events
  - http: {request: GET /session/$s/transcript?direction=backward, reply: {hasMore: false, events: *answer}} # not compared: events
  - http: {request: GET /session/$s/transcript?direction=backward&limit=1, reply: {hasMore: true}} # not compared: events
  - http: {request: GET /session/$s/transcript?direction=backward&cursor=$cursor, status: 400}
  - http: {request: GET /session/$s/transcript?direction=x, status: 400}
  - http: {request: GET /session/$s/transcript?cursor=x, status: 400}
  - http: {request: GET /session/$s/transcript?beforeRecordId=x, status: 400}
  - http: {request: GET /session/$s/transcript?limit=501, status: 400}
  - http: {request: GET /session/$s/transcript?limit=x, status: 400}
  - http: {request: GET /session/$s/transcript?compactedReplayMode=x, status: 400}

  - http: # not compared: body
      request: GET /session/$s/export
      replyHeaders: {content-disposition: {$contains: .html}, cache-control: no-store, x-content-type-options: nosniff}
  - http: {request: GET /session/$s/export?format=md, text: {$contains: "## Assistant\n\nHello, world."}} # not compared: body
  - http: {request: GET /session/$s/export?format=jsonl, text: {$contains: '"type":"session_metadata"'}} # not compared: body
  - http: # not compared: body
      request: GET /session/$s/export?format=json
      reply:
        <<: &head {sessionId: $s, startTime: &text {$type: string}}
        metadata: *head
        messages:
          - {uuid: *text, sessionId: $s, timestamp: *text, type: user, message: {role: user, parts: [text: SAY_HELLO <b>]}}
          - {type: assistant, message: {role: assistant, parts: [text: "Hello, world."]}}
  - http: {request: GET /session/$s/export?format=x, status: 400}
