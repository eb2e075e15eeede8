clauses:
  - id: closed-fan-out
    from: qwen
    rules:
      1:
        text: >-
          When an ACP connection dies, by a reset, a cut or any WebSocket close, all pending calls and subscriptions
          fail with the closed error.
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      2:
        text: >-
          After an ACP connection has died, later calls and subscriptions fail with the closed error for as long as the
          daemon can't be reached.
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A REST stream that is cut fails.
        basis: advice
        note: >-
          A cut that passes for a clean end hides that events were lost. The proposal gives REST no connection that
          could die.
      4:
        text: A REST stream that is cut SHOULD fail with the closed error.
        level: should
        basis: advice
        note: The proposal's 2.1 demands this error when a connection dies, but its 2.5 gives REST no connection.
      5:
        text: >-
          Nothing SHOULD hang or end as though all were well, but a stream that the daemon ends in good order may end
          cleanly.
        level: should
        basis: advice
        note: The proposal doesn't cover a shutdown, a cut REST call, or a connection that dies before it is initialized.
      6:
        text: When a session's SSE stream alone is lost, its subscription fails, or is resumed with nothing missing.
        basis: advice
        note: Otherwise events are lost without a sign. The proposal speaks only of a whole connection.
      7:
        text: When the daemon has forgotten an `acp-http` connection, calls SHOULD fail with the closed error.
        level: should
        basis: advice
        observed: An unknown connection id gives 404
      8:
        text: >-
          When a typed client loses its connection, or the stream on which a reply is due, its calls SHOULD fail and not
          hang.
        level: should
        from: acp
        basis: advice
        note: ACP's RFD leaves the handling of a dropped connection to each implementation.
      9:
        text: A typed client that can tell of its connection's end SHOULD do so when the connection dies.
        level: should
        from: acp
        basis: advice
        note: ACP's RFD leaves the handling of a dropped connection to each implementation.
      10:
        text: When the stream on which a reply is due is lost or refused, the call SHOULD fail, or still get its reply.
        level: should
        basis: advice
        note: Otherwise the call hangs. The proposal speaks only of a whole connection.
