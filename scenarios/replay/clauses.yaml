clauses:
  - id: replay
    from: qwen
    rules:
      1:
        text: A transport behaves as its `supportsReplay` says.
        source: Proposal 2.1
      2:
        text: "`supportsReplay` SHOULD be true on `rest` and `acp-http`."
        level: should
        source: Proposal 2.5, 2.6
      3:
        text: "`supportsReplay` is false on `acp-ws`."
        source: Proposal 2.6
      4:
        text: If `supportsReplay` is true, `lastEventId` (including 0) gives exactly the events after it, and then live ones.
        source: Proposal 2.1
      5:
        text: >-
          What the daemon replays after `state_resync_required` or `session/load` is passed on unchanged, as is every
          `replay_complete`.
        source: Proposal 2.1, 2.8
      6:
        text: Two cursors on one session SHOULD each be honoured.
        level: should
        source: Proposal 2.1
        observed: On `acp-http` a second stream ends the first
      7:
        text: If `supportsReplay` is false, a cursor has no effect.
        source: Proposal 2.1
