clauses:
  - id: dispose
    from: qwen
    rules:
      1:
        text: "`dispose` may be called twice and before any use, and on REST it need not do anything."
        source: Proposal 2.1, 2.5
      2:
        text: On ACP, `dispose` fails pending and later calls with the closed error.
        source: Proposal 2.1
      3:
        text: On ACP, `dispose` ends subscriptions.
        source: Proposal 2.1
      4:
        text: On ACP, `dispose` SHOULD release the sockets.
        level: should
        from: acp
        source:
          - Proposal 2.1
          - https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      5:
        text: Closing a typed client SHOULD fail its pending and later calls.
        level: should
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
