clauses:
  - id: replay
    from: qwen
    rules:
      1:
        text: A transport behaves as its `supportsReplay` says.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "`supportsReplay` SHOULD be true on `rest` and `acp-http`."
        level: should
        basis: advice
        note: The proposal's own two transports for these wires have replay, but its 2.1 lets a transport declare either.
      3:
        text: "`supportsReplay` is false on `acp-ws`."
        basis: spec
        cites: {proposal: "2.1, 2.6"}
      4:
        text: If `supportsReplay` is true, `lastEventId` (including 0) gives exactly the events after it, and then live ones.
        basis: spec
        cites: {proposal: "2.1"}
      5:
        text: >-
          What the daemon replays after `state_resync_required` or `session/load` is passed on unchanged, as is every
          `replay_complete`.
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      6:
        text: Two cursors on one session SHOULD each be honoured.
        level: should
        basis: advice
        observed: On `acp-http` a second stream ends the first
      7:
        text: If `supportsReplay` is false, a cursor has no effect.
        basis: spec
        cites: {proposal: "2.1"}
