clauses:
  - id: session-end
    from: qwen
    rules:
      1:
        text: When a session is closed, or its agent dies, each of its subscriptions SHOULD end, on every wire.
        level: should
        edition: 2
        basis: advice
        observed: It ends the session's streams but leaves a WebSocket open
      2:
        text: >-
          The events before a session's end are yielded, and so is the `session_closed` or `session_died` that the wire
          carried.
        edition: 2
        basis: spec
        cites: {proposal: "2.1"}
        observed: "`rest` and `acp-ws` get these events and `acp-http` gets neither"
      3:
        text: A subscription SHOULD NOT end with another session, or for an event that doesn't end its own.
        level: should
        edition: 2
        basis: advice
        observed: One WebSocket carries the events of all its sessions
      4:
        text: A prompt whose agent dies SHOULD fail.
        level: should
        edition: 2
        basis: advice
        observed: It fails the turn
      5:
        text: A session that has ended SHOULD work on the same transport once it is loaded again.
        level: should
        edition: 2
        basis: advice
        observed: It keeps a session that was prompted or named
