clauses:
  - id: events-ids
    from: qwen
    rules:
      1:
        text: A new session's events are numbered from 1, without a gap.
        breach: A session's event ids don't count up from 1 without a gap
        fix: >-
          Number each session's events 1, 2, 3 from one counter, spend no id on a notice, and drop no event from a
          replay or a live stream.
        harm: data
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
      2:
        text: A notice about one stream, such as `replay_complete`, has no id.
        breach: A notice about one stream carries an event id
        fix: >-
          Send `replay_complete` and `state_resync_required` with no `id`, in the SSE frame or its JSON, so that they
          don't move the client's cursor.
        harm: data
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
      3:
        text: Every stream of a session gets the same events under the same ids.
        breach: Two streams of one session differ in their events or ids
        fix: Give an event its id once, when the session publishes it, and send that same event to every stream.
        harm: data
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      4:
        text: A JSON-RPC reply on a session's stream SHOULD have no event id.
        breach: A JSON-RPC response carries an SSE event id
        fix: Write JSON-RPC responses with no SSE `id:` line, so that they don't move the client's `Last-Event-ID`.
        harm: data
        level: should
        basis: draft
        cites: {qwen/resume-design: Wire decision}
