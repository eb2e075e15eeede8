clauses:
  - id: dispose
    from: qwen
    rules:
      1:
        text: "`dispose` may be called twice and before any use, and on REST it need not do anything."
        breach: An early or repeated `dispose` fails, or doesn't stay in effect
        fix: >-
          Make `dispose` safe at any time, and have it set a lasting flag, also before first use, so that later ACP
          calls fail as closed and don't reconnect.
        basis: spec
        cites: {proposal: "2.1, 2.5"}
      2:
        text: On ACP, `dispose` fails pending and later calls with the closed error.
        breach: "`dispose` doesn't fail calls with the closed error"
        fix: >-
          In `dispose`, reject every pending call with the closed error, not as aborted, including calls that are still
          connecting.
        harm: hang
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: On ACP, `dispose` ends subscriptions.
        breach: A subscription outlives `dispose`
        fix: End every open subscription in `dispose`, and end at once any that is started later.
        harm: hang
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: On ACP, `dispose` SHOULD release the sockets.
        breach: A socket stays open, or is opened, after `dispose`
        fix: >-
          Close the WebSocket and all streams in `dispose`, also a connection that completes later, and let no call in
          flight open a stream again.
        reliesOn: dispose.2
        level: should
        from: acp
        basis: advice
        note: >-
          A socket that stays open counts against the daemon's limits. No document says what closing a client releases.
      5:
        text: Closing a typed client SHOULD fail its pending and later calls.
        breach: Calls don't fail after the client is closed
        fix: >-
          On close, reject all pending calls, also those still connecting, and set a flag that fails later calls instead
          of reconnecting.
        harm: hang
        level: should
        from: acp
        basis: advice
        note: Otherwise they hang. ACP doesn't say what closing a client does.
