clauses:
  - id: event-delivery
    from: qwen
    rules:
      1:
        text: >-
          A subscription yields every session and workspace event that the wire delivers, of known type or not, in order
          and once.
        source: Proposal 2.1
      2:
        text: All subscribers of a session get its events.
        source: Proposal 2.1
      3:
        text: A subscriber gets no event of another session.
        from: acp
        source:
          - Proposal 2.6
          - https://agentclientprotocol.com/protocol/prompt-turn
      4:
        text: On WebSocket, an event that names no session may go to all subscribers, at most once per attached session.
        observed: It sends a workspace event once for each attached session
      5:
        text: On WebSocket, a subscriber SHOULD not have to make a call before events flow.
        level: should
        observed: A session's events start with the first request that names it
      6:
        text: A typed client calls back with each update, in order and once.
        from: acp
        source: https://agentclientprotocol.com/protocol/prompt-turn
