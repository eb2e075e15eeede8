clauses:
  - id: events-envelope
    from: qwen
    rules:
      1:
        text: Each event on REST is one line of JSON, with `v` 1, a `type` and `data`.
        breach: A REST event isn't one line of JSON with `v`, `type` and `data`
        fix: >-
          Write every event, replayed ones and notices too, as one `data:` line of JSON with `v: 1`, a `type` and
          `data`.
        basis: spec
        cites: {qwen/protocol: Streaming wire format, qwen/openapi: EventEnvelope}
      2:
        text: SSE's `id` and `event` fields repeat the envelope's `id` and `type`.
        breach: An event's SSE `id` or `event` field doesn't match its JSON
        fix: Write each frame's `id:` line from the JSON's `id`, and its `event:` line from the JSON's `type`.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      3:
        text: Each envelope SHOULD have the daemon's time, in `_meta.serverTimestamp`.
        breach: An event has no server timestamp
        fix: >-
          Put the time, as a number, in `_meta.serverTimestamp` of every event, replayed ones and notices such as
          `replay_complete` too.
        level: should
        basis: draft
        cites: {qwen/event-schema: Envelope-level metadata}
      4:
        text: A change of mode that came with a client's id has that id as its event's `originatorClientId`.
        breach: A mode change's event doesn't name the client that made it
        fix: >-
          Copy the request's `X-Qwen-Client-Id` into `originatorClientId` at the top level of the
          `approval_mode_changed` event.
        basis: spec
        cites: {qwen/protocol: "Mutation: approval, tools, skills, init, MCP restart"}
      5:
        text: A `session_update` SHOULD have `sessionUpdate` directly under `data`, as the documents show it.
        breach: A `session_update` doesn't have its update where the documents show
        fix: >-
          Correct the documents if you send the update under `data.update` on purpose, and otherwise put `sessionUpdate`
          directly under `data`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Core session}
        note: >-
          The examples in the protocol reference and the user guide show the same shape. The daemon sends `data.update`
          on purpose, and its own clients read it there. So the documents are stale, and the fix belongs in them.
