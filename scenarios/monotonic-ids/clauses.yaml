clauses:
  - id: monotonic-ids
    from: qwen
    rules:
      1:
        text: >-
          Within a subscription, ids are integers that strictly increase, until `state_resync_required` lets them start
          over.
        breach: Event ids go backwards, repeat or mix between sessions
        fix: >-
          Keep the daemon's ids, or count once for each subscription across turns and workspace events; leave a missing
          id out rather than make it 0.
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: On the two SSE wires, ids are those that the daemon sent.
        breach: An event's id isn't the one that the daemon sent
        fix: >-
          Take the id from the frame's own `id:` line, as a 64-bit integer, for permission requests too; don't count,
          adjust or carry over ids.
        harm: data
        basis: advice
        note: >-
          An id serves as a cursor, so a changed one loses or repeats events on a replay. The proposal's 2.1 demands
          only that ids increase.
      3:
        text: On the two SSE wires, an event that was sent without an id has none.
        breach: An event that was sent without an id is given one
        fix: >-
          Reset the id for each frame, and leave it out when the frame has no `id:` line; use neither 0 nor the previous
          id.
        reliesOn: monotonic-ids.2
        harm: data
        basis: advice
        note: >-
          An invented id serves as a cursor too, and loses or repeats events on a replay. The proposal's 2.1 only allows
          the id to be left out.
      4:
        text: On WebSocket, a transport either leaves ids out or counts upwards by itself.
        breach: Event ids on WebSocket don't count upwards
        fix: >-
          On WebSocket, leave `id` out of every event, or number all of a subscription's events from one rising counter;
          never default to 0.
        basis: spec
        cites: {proposal: "2.1"}
        observed: Its WebSocket frames carry no ids
