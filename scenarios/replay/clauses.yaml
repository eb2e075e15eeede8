clauses:
  - id: replay
    from: qwen
    rules:
      1:
        text: A transport behaves as its `supportsReplay` says.
        breach: "`supportsReplay` doesn't match what a cursor does"
        fix: Report `supportsReplay` as true exactly when `lastEventId` is sent to the daemon and brings a replay.
        reliesOn: [replay.4, replay.3]
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "`supportsReplay` SHOULD be true on `rest` and `acp-http`."
        breach: "`supportsReplay` isn't true on `rest` or `acp-http`"
        fix: Send a subscription's cursor as `Last-Event-ID`, and report `supportsReplay` as true.
        reliesOn: replay.1
        level: should
        basis: advice
        note: The proposal's own two transports for these wires have replay, but its 2.1 lets a transport declare either.
      3:
        text: "`supportsReplay` is false on `acp-ws`."
        breach: "`supportsReplay` isn't false on WebSocket"
        fix: Report `supportsReplay` as false on `acp-ws`, where the daemon takes no cursor.
        basis: spec
        cites: {proposal: "2.1, 2.6"}
      4:
        text: If `supportsReplay` is true, `lastEventId` (including 0) gives exactly the events after it, and then live ones.
        breach: Events after a cursor are lost or repeated
        fix: >-
          Send the cursor unchanged as `Last-Event-ID`, also when it is 0, reopen a stream that is already open, and
          pass `replay_complete` on.
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      5:
        text: >-
          What the daemon replays after `state_resync_required` or `session/load` is passed on unchanged, as is every
          `replay_complete`.
        breach: Replayed history or its markers are lost or changed
        fix: >-
          Pass on `state_resync_required`, `replay_complete` and all that is replayed; don't filter out events at or
          below the cursor.
        reliesOn: replay.4
        harm: data
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      6:
        text: Two cursors on one session SHOULD each be honoured.
        breach: Two subscribers with different cursors get the wrong events
        fix: >-
          Keep a cursor for each subscriber, and when a shared stream replays for one of them, don't give the others
          what they already had.
        reliesOn: [replay.4, resuming.1]
        harm: data
        level: should
        basis: advice
        observed: On `acp-http` a second stream ends the first
      7:
        text: If `supportsReplay` is false, a cursor has no effect.
        breach: A cursor holds back live events on a transport without replay
        fix: Ignore `lastEventId` when `supportsReplay` is false; don't filter events by it.
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
