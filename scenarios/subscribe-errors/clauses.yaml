clauses:
  - id: subscribe-errors
    from: qwen
    rules:
      1:
        text: A subscription that is refused SHOULD give an error, which holds the status if there was one.
        level: should
        basis: advice
        observed: It refuses streams with 403, 404 and 429
        note: The proposal doesn't say how a subscription is refused.
      2:
        text: A subscription that is answered with something other than an event stream gives an error.
        basis: spec
        cites: {proposal: "2.5"}
        citedFor: rest
        note: The proposal has this check only for REST.
      3:
        text: The socket of an answer that is no event stream, and doesn't end, SHOULD be closed.
        level: should
        basis: advice
        source: https://github.com/EventSource/eventsource/pull/363
      4:
        text: A refusal whose body doesn't end SHOULD still give its error.
        level: should
        edition: 2
        basis: advice
        note: Otherwise the subscription hangs while it reads the body.
