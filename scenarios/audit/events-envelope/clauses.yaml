clauses:
  - id: events-envelope
    from: qwen
    rules:
      1:
        text: Each event on REST is one line of JSON, with `v` 1, a `type` and `data`.
        basis: spec
        cites: {qwen/protocol: Streaming wire format, qwen/openapi: EventEnvelope}
      2:
        text: SSE's `id` and `event` fields repeat the envelope's `id` and `type`.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      3:
        text: Each envelope SHOULD have the daemon's time, in `_meta.serverTimestamp`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Envelope-level metadata}
      4:
        text: A change of mode that came with a client's id has that id as its event's `originatorClientId`.
        basis: spec
        cites: {qwen/protocol: "Mutation: approval, tools, skills, init, MCP restart"}
      5:
        text: A `session_update` SHOULD have `sessionUpdate` directly under `data`, as the documents show it.
        level: should
        basis: draft
        cites: {qwen/event-schema: Core session}
        note: >-
          The examples in the protocol reference and the user guide show the same shape. The daemon sends `data.update`
          on purpose, and its own clients read it there. So the documents are stale, and the fix belongs in them.
