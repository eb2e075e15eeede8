clauses:
  - id: events-replay
    from: qwen
    rules:
      1:
        text: With `Last-Event-ID`, a stream gets each later event once and in order, and then goes on live.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)", qwen/openapi: subscribeSessionEvents}
        citedFor: rest
        adviceLevel: must
        note: On `acp-http` only a design note says so. A client that comes back would lose events, or get them twice.
      2:
        text: A replay SHOULD end with `replay_complete`, which counts its events, even if there are none.
        level: should
        basis: draft
        cites: {qwen/protocol: "GET /session/:id/events (SSE)", qwen/event-schema: Subscriber-level synthetic frames}
        citedFor: rest
        note: The reference has the event, and only the event schema has its count.
      3:
        text: Without `Last-Event-ID`, or with a malformed one, a stream gets only live events.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
        citedFor: rest
      4:
        text: >-
          A cursor past the newest event SHOULD give `state_resync_required` for `epoch_reset`, and then all that is
          kept.
        level: should
        basis: draft
        cites: {qwen/event-bus: Subscribe + replay}
        citedFor: rest
      5:
        text: A replay that can't start right after its cursor starts with `state_resync_required`.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      6:
        text: On `acp-http`, the reply to a prompt doesn't overtake the replay of its turn.
        basis: draft
        cites: {qwen/resume-design: Two replay-correctness guards this unlocks}
        note: The design says that the reply must wait for the replay.
      7:
        text: "`state_resync_required` SHOULD have a `reason`, the cursor, and the earliest id that is still there."
        level: should
        basis: draft
        cites: {qwen/event-schema: Subscriber-level synthetic frames}
