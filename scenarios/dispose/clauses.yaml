clauses:
  - id: dispose
    from: qwen
    rules:
      1:
        text: "`dispose` may be called twice and before any use, and on REST it need not do anything."
        basis: spec
        cites: {proposal: "2.1, 2.5"}
      2:
        text: On ACP, `dispose` fails pending and later calls with the closed error.
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: On ACP, `dispose` ends subscriptions.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: On ACP, `dispose` SHOULD release the sockets.
        level: should
        from: acp
        basis: advice
        note: >-
          A socket that stays open counts against the daemon's limits. No document says what closing a client releases.
      5:
        text: Closing a typed client SHOULD fail its pending and later calls.
        level: should
        from: acp
        basis: advice
        note: Otherwise they hang. ACP doesn't say what closing a client does.
