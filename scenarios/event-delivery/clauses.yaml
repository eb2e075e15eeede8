clauses:
  - id: event-delivery
    from: qwen
    rules:
      1:
        text: >-
          A subscription yields every session and workspace event that the wire delivers, of known type or not, in order
          and once.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: All subscribers of a session get its events.
        basis: advice
        note: >-
          Otherwise a subscriber's events are lost without a sign. The proposal doesn't speak of two subscribers to one
          session.
      3:
        text: A subscriber gets no event of another session.
        from: acp
        basis: spec
        cites: {proposal: "2.1, 2.6"}
        citedFor: fetch
        adviceLevel: must
        note: Otherwise one session's content leaks into another.
      4:
        text: On WebSocket, an event that names no session may go to all subscribers, at most once per attached session.
        basis: advice
        observed: It sends a workspace event once for each attached session
        note: Otherwise a workspace event is lost, or repeated more often than the daemon sent it.
      5:
        text: On WebSocket, a subscriber SHOULD NOT have to make a call before events flow.
        level: should
        basis: advice
        observed: A session's events start with the first request that names it
      6:
        text: A typed client calls back with each update, in order and once.
        from: acp
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. An update that is dropped, repeated or moved changes the
          turn's text without a sign.
      7:
        text: A busy subscriber SHOULD NOT hold up the subscribers of other sessions.
        level: should
        basis: advice
        note: On WebSocket, all sessions share one reader.
