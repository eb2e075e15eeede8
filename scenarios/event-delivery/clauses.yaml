clauses:
  - id: event-delivery
    from: qwen
    rules:
      1:
        text: >-
          A subscription yields every session and workspace event that the wire delivers, of known type or not, in order
          and once.
        breach: Events are lost, repeated or out of order
        fix: >-
          Yield every event once through one ordered queue, also unknown types, workspace events, permission requests
          and equal events; go on after a turn ends.
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: All subscribers of a session get its events.
        breach: One of several subscribers misses events
        fix: >-
          Keep a list of subscribers for each session, and give each event to all of them; give workspace events to the
          subscribers of every session.
        reliesOn: [event-delivery.1, event-delivery.3]
        harm: data
        basis: advice
        note: >-
          Otherwise a subscriber's events are lost without a sign. The proposal doesn't speak of two subscribers to one
          session.
      3:
        text: A subscriber gets no event of another session.
        breach: Events of one session leak into another
        fix: >-
          Route each update, notification and permission request by its stream's session or its `sessionId`, and never
          broadcast one that has no subscriber.
        reliesOn: event-delivery.1
        harm: data
        from: acp
        basis: spec
        cites: {proposal: "2.1, 2.6"}
        citedFor: fetch
        adviceLevel: must
        note: Otherwise one session's content leaks into another.
      4:
        text: On WebSocket, an event that names no session may go to all subscribers, at most once per attached session.
        breach: A workspace event on WebSocket is lost or repeated too often
        fix: Give each frame that names no session to every subscriber, once for each time that it arrives.
        reliesOn: [event-delivery.1, event-delivery.3]
        harm: data
        basis: advice
        observed: It sends a workspace event once for each attached session
        note: Otherwise a workspace event is lost, or repeated more often than the daemon sent it.
      5:
        text: On WebSocket, a subscriber SHOULD NOT have to make a call before events flow.
        breach: A WebSocket subscriber gets no events until it makes a call
        fix: >-
          On subscribing, send a harmless request that names the session, such as a heartbeat: the daemon sends no
          events before one.
        harm: hang
        level: should
        basis: advice
        observed: A session's events start with the first request that names it
      6:
        text: A typed client calls back with each update, in order and once.
        breach: Updates reach the callback out of order, twice or not at all
        fix: >-
          Call back once for each update, in the order of arrival, from a single queue that drops nothing, not even an
          update equal to the last.
        harm: data
        from: acp
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. An update that is dropped, repeated or moved changes the
          turn's text without a sign.
      7:
        text: A busy subscriber SHOULD NOT hold up the subscribers of other sessions.
        breach: Events don't flow properly while one subscriber is busy
        fix: >-
          Give each subscriber a queue of its own, with only its session's events, and never let the shared reader wait
          for one of them.
        reliesOn: [event-delivery.1, event-delivery.3]
        harm: hang
        level: should
        basis: advice
        note: On WebSocket, all sessions share one reader.
