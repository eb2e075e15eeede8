clauses:
  - id: subscribe-errors
    from: qwen
    rules:
      1:
        text: A subscription that is refused gives an error, which holds the status if there was one.
        source: Proposal 2.5
        observed: It refuses streams with 403, 404 and 429
      2:
        text: A subscription that is answered with something other than an event stream gives such an error too.
        source: Proposal 2.5
      3:
        text: The socket of an answer that is no event stream, and doesn't end, SHOULD be closed.
        level: should
        source: https://github.com/EventSource/eventsource/pull/363
      4:
        text: A refusal whose body doesn't end SHOULD still give its error.
        level: should
        edition: 2
        source: RFC 9112 6.3
