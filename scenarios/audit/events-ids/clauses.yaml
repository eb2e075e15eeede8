clauses:
  - id: events-ids
    from: qwen
    rules:
      1:
        text: A new session's events are numbered from 1, without a gap.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
      2:
        text: A notice about one stream, such as `replay_complete`, has no id.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
      3:
        text: Every stream of a session gets the same events under the same ids.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      4:
        text: A JSON-RPC reply on a session's stream SHOULD have no event id.
        level: should
        basis: draft
        cites: {qwen/resume-design: Wire decision}
