clauses:
  - id: events-stream
    from: qwen
    rules:
      1:
        text: A live session's events are answered with 200 and the type `text/event-stream`.
        breach: A session's event stream doesn't open as 200 `text/event-stream`
        fix: "Answer `GET /session/:id/events` for a live session with 200 and `Content-Type: text/event-stream`."
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      2:
        text: Each stream SHOULD have a UUID of its own, in `X-Qwen-SSE-Stream-Id`.
        breach: An event stream has no UUID of its own
        fix: Make a new UUID for each stream that opens, and send it in the `X-Qwen-SSE-Stream-Id` header.
        level: should
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        note: The reference has the header on every stream. This only warns, since it also lets a proxy drop the header.
      3:
        text: The events of a session that doesn't exist give 404 and an error.
        breach: The event stream of an unknown session doesn't give a 404 error
        fix: >-
          Look the session up before you open `GET /session/:id/events`, and answer 404 with a JSON `error` if it
          doesn't exist.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents, qwen/protocol: Common error shape}
      4:
        text: A `maxQueued` is accepted if it is a decimal from 16 to 2048, and else gives 400 `invalid_max_queued`.
        breach: The daemon validates `maxQueued` wrongly
        fix: >-
          Accept a `maxQueued` only as decimal digits from 16 to 2048, and answer any other, even an empty one, with 400
          `invalid_max_queued`.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      5:
        text: An invalid `connectReason` or `previousStreamId` doesn't keep a stream from opening.
        breach: A bad `connectReason` or `previousStreamId` blocks the stream
        fix: >-
          Treat `connectReason` and `previousStreamId` as hints: ignore an invalid one, and open the stream with 200.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      6:
        text: With `snapshot=1`, a `session_snapshot` comes first, or right after `replay_complete`.
        breach: The `session_snapshot` event is missing or misplaced
        fix: With `snapshot=1`, send `session_snapshot` before any other event, or right after `replay_complete` if there is a cursor.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      7:
        text: A stream gets a comment every 15 s.
        breach: A quiet session stream gets no regular heartbeat
        fix: Write an SSE comment line to each open session stream every 15 s, and flush it.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
      8:
        text: A `session_snapshot` SHOULD give the session's id and its current mode.
        breach: The `session_snapshot` event has a missing or stale field
        fix: Give it `sessionId`, an up-to-date `currentApprovalMode`, and a `currentModelId` that is a string or null.
        reliesOn: events-stream.6
        level: should
        basis: draft
        cites: {qwen/event-schema: Core session}
