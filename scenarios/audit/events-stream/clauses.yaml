clauses:
  - id: events-stream
    from: qwen
    rules:
      1:
        text: A live session's events are answered with 200 and the type `text/event-stream`.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      2:
        text: Each stream SHOULD have a UUID of its own, in `X-Qwen-SSE-Stream-Id`.
        level: should
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        note: The reference has the header on every stream. This only warns, since it also lets a proxy drop the header.
      3:
        text: The events of a session that doesn't exist give 404 and an error.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents, qwen/protocol: Common error shape}
      4:
        text: A `maxQueued` is accepted if it is a decimal from 16 to 2048, and else gives 400 `invalid_max_queued`.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      5:
        text: An invalid `connectReason` or `previousStreamId` doesn't keep a stream from opening.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      6:
        text: With `snapshot=1`, a `session_snapshot` SHOULD come first, or right after `replay_complete`.
        level: should
        basis: draft
        cites: {qwen/openapi: subscribeSessionEvents, qwen/event-schema: Core session}
        note: The OpenAPI file has the event and its place, and only the event schema has its fields.
      7:
        text: A stream gets a comment every 15 s.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
