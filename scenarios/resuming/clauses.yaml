clauses:
  - id: resuming
    from: qwen
    rules:
      1:
        text: When a proxy ends its stream, a subscription ends, or goes on with nothing missing or repeated.
        edition: 2
        basis: advice
        source:
          - https://github.com/EventSource/eventsource/issues/27
          - https://github.com/joshmossas/event-source-plus/pull/26
        note: Otherwise events are lost or repeated without a sign.
      2:
        text: A subscription never goes on silently in a session that was loaded anew.
        edition: 2
        basis: advice
        observed: Ids start over on a reload and only `X-Qwen-Event-Epoch` tells it so
        note: Otherwise the new session's first events are lost without a sign.
      3:
        text: A transport that reconnects by itself SHOULD make at most 30 attempts in 15 s.
        level: should
        edition: 2
        basis: advice
        source:
          - https://github.com/vercel-labs/fx/issues/301
          - https://github.com/modelcontextprotocol/python-sdk/issues/3257
      4:
        text: A stream that was refused SHOULD NOT be asked for again before its `Retry-After` has passed.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/MystenLabs/MemWal/pull/869
        note: RFC 9110 10.2.3 says what `Retry-After` means, and doesn't require a client to obey it.
      5:
        text: A transport that resumes a stream SHOULD give up at a 401 or a 404.
        level: should
        edition: 2
        basis: advice
        observed: Neither changes by waiting
      6:
        text: On `acp-http`, a stream that ends in good order during a turn SHOULD be opened again, so that the turn goes on.
        level: should
        edition: 2
        basis: advice
        observed: It cancels the turn when a stream stays closed for 10 s
      7:
        text: A REST transport SHOULD work again when an outage is over.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/2517
