clauses:
  - id: events-replay
    from: qwen
    rules:
      1:
        text: With `Last-Event-ID`, a stream gets each later event once and in order, and then goes on live.
        breach: The daemon's replay loses, repeats or reorders events
        fix: >-
          Read `Last-Event-ID`, replay exactly the events with a higher id, in order, and then go on with live events.
        harm: data
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)", qwen/openapi: subscribeSessionEvents}
        citedFor: rest
        adviceLevel: must
        note: On `acp-http` only a design note says so. A client that comes back would lose events, or get them twice.
      2:
        text: A replay ends with `replay_complete`, even if it has no events.
        breach: A replay doesn't end with `replay_complete`
        fix: Send `replay_complete` after the replayed events of every stream that has a cursor, even if there were none.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
        citedFor: rest
      3:
        text: Without `Last-Event-ID`, or with a malformed one, a stream gets only live events.
        breach: A stream with no valid `Last-Event-ID` doesn't simply start live
        fix: >-
          Accept a `Last-Event-ID` only if it is all digits, and otherwise open the stream with live events only, with
          no replay or resync.
        harm: data
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
        citedFor: rest
      4:
        text: >-
          A cursor past the newest event SHOULD give `state_resync_required` for `epoch_reset`, and then all that is
          kept.
        breach: A `Last-Event-ID` past the newest event gets no proper reset
        fix: >-
          Send `state_resync_required` with `reason: epoch_reset`, `lastDeliveredId` and `earliestAvailableId`, then
          replay every event that you keep.
        harm: data
        level: should
        basis: draft
        cites: {qwen/event-bus: Subscribe + replay}
        citedFor: rest
      5:
        text: A replay that can't start right after its cursor starts with `state_resync_required`.
        breach: The daemon's replay skips lost events without a warning
        fix: >-
          When the event right after `Last-Event-ID` is no longer kept, send `state_resync_required` before the replay.
        harm: data
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/events (SSE)"}
      6:
        text: On `acp-http`, the reply to a prompt doesn't overtake the replay of its turn.
        breach: A prompt's response overtakes the replay of its turn
        fix: >-
          When a session's stream opens with `Last-Event-ID`, hold back a waiting prompt response until the turn's
          events have been replayed.
        harm: data
        basis: draft
        cites: {qwen/resume-design: Two replay-correctness guards this unlocks}
        note: The design says that the reply must wait for the replay.
      7:
        text: "`state_resync_required` SHOULD have a `reason`, the cursor, and the earliest id that is still there."
        breach: A gap in a replay isn't reported with its reason and position
        fix: >-
          At a gap, send `state_resync_required` with a `reason`, the client's cursor as `lastDeliveredId`, and
          `earliestAvailableId`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Subscriber-level synthetic frames}
      8:
        text: The event `replay_complete` SHOULD count the events of its replay.
        breach: The `replay_complete` event miscounts the replay
        fix: Set its `replayedCount` to the number of events replayed, which may be 0.
        reliesOn: events-replay.2
        level: should
        basis: draft
        cites: {qwen/event-schema: Subscriber-level synthetic frames}
        citedFor: rest
