clauses:
  - id: monotonic-ids
    from: qwen
    rules:
      1:
        text: >-
          Within a subscription, ids are integers that strictly increase, until `state_resync_required` lets them start
          over.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: On the two SSE wires, ids are those that the daemon sent.
        basis: advice
        note: >-
          An id serves as a cursor, so a changed one loses or repeats events on a replay. The proposal's 2.1 demands
          only that ids increase.
      3:
        text: On the two SSE wires, an event that was sent without an id has none.
        basis: advice
        note: >-
          An invented id serves as a cursor too, and loses or repeats events on a replay. The proposal's 2.1 only allows
          the id to be left out.
      4:
        text: On WebSocket, a transport either leaves ids out or counts upwards by itself.
        basis: spec
        cites: {proposal: "2.1"}
        observed: Its WebSocket frames carry no ids
