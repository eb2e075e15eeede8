clauses:
  - id: resuming
    from: qwen
    rules:
      1:
        text: When a proxy ends its stream, a subscription ends, or goes on with nothing missing or repeated.
        breach: Events are lost or repeated when a stream is resumed
        fix: >-
          Resume from the latest id that you yielded, keep it through events without an id, and end the subscription if
          you have no cursor yet.
        harm: data
        edition: 2
        basis: advice
        source:
          - https://github.com/EventSource/eventsource/issues/27
          - https://github.com/joshmossas/event-source-plus/pull/26
        note: Otherwise events are lost or repeated without a sign.
      2:
        text: A subscription never goes on silently in a session that was loaded anew.
        breach: A subscription goes on silently in a session that was reloaded
        fix: >-
          Remember the stream's `X-Qwen-Event-Epoch`, and send it with `Last-Event-ID` on every resume, so that the
          daemon can report the gap.
        harm: data
        edition: 2
        basis: advice
        observed: Ids start over on a reload and only `X-Qwen-Event-Epoch` tells it so
        note: Otherwise the new session's first events are lost without a sign.
      3:
        text: A transport that reconnects by itself SHOULD make at most 30 attempts in 15 s.
        breach: A lost stream is asked for again too often
        fix: >-
          Pause longer before each attempt, for the connection's stream too and for one that ends as soon as it opens:
          at most 30 attempts in 15 s.
        level: should
        edition: 2
        basis: advice
        source:
          - https://github.com/vercel-labs/fx/issues/301
          - https://github.com/modelcontextprotocol/python-sdk/issues/3257
      4:
        text: A stream that was refused SHOULD NOT be asked for again before its `Retry-After` has passed.
        breach: A refused stream is asked for again before `Retry-After` has passed
        fix: After a 429 or 503, wait at least as long as `Retry-After` says before the next attempt.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/MystenLabs/MemWal/pull/869
        note: RFC 9110 10.2.3 says what `Retry-After` means, and doesn't require a client to obey it.
      5:
        text: A transport that resumes a stream SHOULD give up at a 401 or a 404.
        breach: A stream that is refused with 401 or 404 isn't given up
        fix: Stop resuming at a 401 or a 404, and fail whatever waits on that stream.
        harm: hang
        level: should
        edition: 2
        basis: advice
        observed: Neither changes by waiting
      6:
        text: On `acp-http`, a stream that ends in good order during a turn SHOULD be opened again, so that the turn goes on.
        breach: A turn is lost when a proxy ends a stream in good order
        fix: >-
          Open the session's or the connection's stream again at once, each time that it ends in good order, and keep
          its calls pending.
        harm: data
        level: should
        edition: 2
        basis: advice
        observed: It cancels the turn when a stream stays closed for 10 s
      7:
        text: A REST transport SHOULD work again when an outage is over.
        breach: A REST transport stays broken after an outage
        fix: >-
          Send each new request whatever became of earlier ones; keep no failed state or circuit breaker that stays
          open.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/2517
