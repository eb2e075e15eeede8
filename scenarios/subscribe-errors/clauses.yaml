clauses:
  - id: subscribe-errors
    from: qwen
    rules:
      1:
        text: A subscription that is refused SHOULD give an error, which holds the status if there was one.
        breach: A refused subscription gives no error, or one without the status
        fix: >-
          Check the status before reading a stream, whatever its content type, and throw an error that holds it; throw
          too if connecting fails.
        level: should
        basis: advice
        observed: It refuses streams with 403, 404 and 429
        note: The proposal doesn't say how a subscription is refused.
      2:
        text: A subscription that is answered with something other than an event stream gives an error.
        breach: An answer that is no event stream doesn't fail the subscription
        fix: Check that the response's `Content-Type` is `text/event-stream` before reading it, and throw if it isn't.
        basis: spec
        cites: {proposal: "2.5"}
        citedFor: rest
        note: The proposal has this check only for REST.
      3:
        text: The socket of an answer that is no event stream, and doesn't end, SHOULD be closed.
        breach: An answer that is no event stream is left open
        fix: Close the response when you reject it for its content type; don't leave its body unread or try to drain it.
        reliesOn: subscribe-errors.2
        level: should
        basis: advice
        source: https://github.com/EventSource/eventsource/pull/363
      4:
        text: A refusal whose body doesn't end SHOULD still give its error.
        breach: A refused subscription hangs on the refusal's endless body
        fix: Limit the time and the bytes that you spend on a refusal's body, then close it and throw with the status.
        harm: hang
        level: should
        edition: 2
        basis: advice
        note: Otherwise the subscription hangs while it reads the body.
