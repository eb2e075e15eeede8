clauses:
  - id: closed-fan-out
    from: qwen
    rules:
      1:
        text: >-
          When an ACP connection dies, by a reset, a cut or any WebSocket close, all pending calls and subscriptions
          fail with the closed error.
        breach: A dead connection doesn't fail all its users with the closed error
        fix: >-
          On a reset, an end of input or any WebSocket close, code 1000 too, fail every pending call and every
          subscriber with the closed error.
        harm: hang
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      2:
        text: >-
          After an ACP connection has died, later calls and subscriptions fail with the closed error for as long as the
          daemon can't be reached.
        breach: Using a dead connection doesn't give the closed error
        fix: >-
          While the daemon can't be reached, fail each new call, notification and subscription with the closed error;
          neither queue it nor report success.
        reliesOn: closed-fan-out.1
        harm: hang
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A REST stream that is cut fails.
        breach: A REST stream that is cut gives no error
        fix: Tell a reset or a missing last chunk from the stream's orderly end, and fail the subscription for it.
        reliesOn: closed-fan-out.6
        harm: data
        basis: advice
        note: >-
          A cut that passes for a clean end hides that events were lost. The proposal gives REST no connection that
          could die.
      4:
        text: A REST stream that is cut SHOULD fail with the closed error.
        breach: A REST stream that is cut doesn't give the closed error
        fix: Turn a network error in reading the event stream into the transport's closed error.
        reliesOn: closed-fan-out.3
        level: should
        basis: advice
        note: The proposal's 2.1 demands this error when a connection dies, but its 2.5 gives REST no connection.
      5:
        text: >-
          Nothing SHOULD hang or end as though all were well, but a stream that the daemon ends in good order may end
          cleanly.
        breach: A shutdown or a cut leaves a caller hanging, or passes for success
        fix: >-
          When a socket or stream ends, settle all who wait on it, also for `initialize`, and fail a call whose response
          is incomplete.
        reliesOn: closed-fan-out.1
        harm: hang
        level: should
        basis: advice
        note: The proposal doesn't cover a shutdown, a cut REST call, or a connection that dies before it is initialized.
      6:
        text: When a session's SSE stream alone is lost, its subscription fails, or is resumed with nothing missing.
        breach: Events go missing without an error when a session's stream is lost
        fix: >-
          Fail the subscription when its stream is cut, or resume it with `Last-Event-ID` on every attempt, not only the
          first.
        harm: data
        basis: advice
        note: Otherwise events are lost without a sign. The proposal speaks only of a whole connection.
      7:
        text: When the daemon has forgotten an `acp-http` connection, calls SHOULD fail with the closed error.
        breach: A connection that the daemon forgot doesn't give the closed error
        fix: >-
          Treat a 404 for your `Acp-Connection-Id` as the connection's death: fail calls with the closed error, and stop
          using that id.
        reliesOn: closed-fan-out.1
        level: should
        basis: advice
        observed: An unknown connection id gives 404
      8:
        text: >-
          When a typed client loses its connection, or the stream on which a reply is due, its calls SHOULD fail and not
          hang.
        breach: A call is left unsettled when its connection or stream is lost
        fix: >-
          When the connection or a stream for replies ends or is refused, hand on the replies that came, then fail
          pending and later calls, `initialize` too.
        harm: hang
        level: should
        from: acp
        basis: advice
        note: ACP's RFD leaves the handling of a dropped connection to each implementation.
      9:
        text: A typed client that can tell of its connection's end SHOULD do so when the connection dies.
        breach: The end of the connection isn't reported
        fix: Fire the client's closed signal on a reset, an end of input and any WebSocket close, code 1000 too.
        level: should
        from: acp
        basis: advice
        note: ACP's RFD leaves the handling of a dropped connection to each implementation.
      10:
        text: When the stream on which a reply is due is lost or refused, the call SHOULD fail, or still get its reply.
        breach: A call hangs when the stream for its reply is lost or refused
        fix: >-
          Watch the connection's stream and each session's; if one ends or can't be opened, resume it or fail the calls
          whose replies are due on it.
        reliesOn: closed-fan-out.1
        harm: hang
        level: should
        basis: advice
        note: Otherwise the call hangs. The proposal speaks only of a whole connection.
