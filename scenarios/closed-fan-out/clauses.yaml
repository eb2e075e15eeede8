clauses:
  - id: closed-fan-out
    from: qwen
    rules:
      1:
        text: >-
          When an ACP connection dies, by a reset, a cut or any WebSocket close, all pending calls and subscriptions
          fail with the closed error.
        source: Proposal 2.1, 2.8
      2:
        text: >-
          After an ACP connection has died, later calls and subscriptions fail with the closed error for as long as the
          daemon can't be reached.
        source: Proposal 2.1
      3:
        text: A REST stream that is cut fails.
        source: Proposal 2.1
      4:
        text: A REST stream that is cut SHOULD fail with the closed error.
        level: should
        source: Proposal 2.1, 2.5
      5:
        text: Nothing hangs or ends as though all were well, but a stream that the daemon ends in good order may end cleanly.
        source: Proposal 2.8
      6:
        text: When a single SSE stream is lost, what depends on it fails, or the stream is resumed with nothing missing.
        source: Proposal 2.6, 2.8
      7:
        text: When the daemon has forgotten an `acp-http` connection, calls SHOULD fail with the closed error.
        level: should
        source: Proposal 2.1
        observed: An unknown connection id gives 404
      8:
        text: >-
          When a typed client loses its connection, or the stream on which a reply is due, its calls SHOULD fail and not
          hang.
        level: should
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      9:
        text: A typed client that can tell of its connection's end SHOULD do so when the connection dies.
        level: should
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
