clauses:
  - id: monotonic-ids
    from: qwen
    rules:
      1:
        text: >-
          Within a subscription, ids are integers that strictly increase, until `state_resync_required` lets them start
          over.
        source: Proposal 2.1
      2:
        text: On the two SSE wires, ids are those that the daemon sent.
        source: Proposal 2.1, 2.6
      3:
        text: On the two SSE wires, an event that was sent without an id has none.
        source: Proposal 2.1
      4:
        text: On WebSocket, a transport either leaves ids out or counts upwards by itself.
        observed: Its WebSocket frames carry no ids
