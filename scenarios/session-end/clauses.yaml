clauses:
  - id: session-end
    from: qwen
    rules:
      1:
        text: When a session is closed, or its agent dies, each of its subscriptions SHOULD end, on every wire.
        breach: A subscription outlives its session
        fix: >-
          End all of a session's subscriptions after `session_closed`, `session_died`, your own close or the end of its
          stream; a WebSocket stays open.
        reliesOn: resuming.5
        harm: hang
        level: should
        edition: 2
        basis: advice
        observed: It ends the session's streams but leaves a WebSocket open
      2:
        text: >-
          The events before a session's end are yielded, and so is the `session_closed` or `session_died` that the wire
          carried.
        breach: A session's last events, or the one that ends it, are lost
        fix: Yield the queued events and then `session_closed` or `session_died` itself before you end the subscription.
        harm: data
        edition: 2
        basis: spec
        cites: {proposal: "2.1"}
        observed: "`rest` and `acp-ws` get these events and `acp-http` gets neither"
      3:
        text: A subscription SHOULD NOT end with another session, or for an event that doesn't end its own.
        breach: A subscription ends although its session goes on
        fix: >-
          End a subscription only when the event's `type` is a final one and it is for that session; not for
          `slow_client_warning` or words in the text.
        harm: data
        level: should
        edition: 2
        basis: advice
        observed: One WebSocket carries the events of all its sessions
      4:
        text: A prompt whose agent dies SHOULD fail.
        breach: A prompt doesn't fail when its agent dies
        fix: Hand the error reply or `turn_error` to the pending prompt, also when the session has just ended.
        harm: hang
        level: should
        edition: 2
        basis: advice
        observed: It fails the turn
      5:
        text: A session that has ended SHOULD work on the same transport once it is loaded again.
        breach: A session that has ended can't be used after it is loaded again
        fix: Forget all state of a session when it ends, including that it ended, so that a load starts afresh.
        level: should
        edition: 2
        basis: advice
        observed: It keeps a session that was prompted or named
