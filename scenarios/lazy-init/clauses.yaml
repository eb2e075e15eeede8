clauses:
  - id: lazy-init
    from: qwen
    rules:
      1:
        text: A new transport sends nothing.
        breach: A transport contacts the daemon before its first use
        fix: Connect on the first call or subscription, not in the constructor or when a property is read.
        basis: spec
        cites: {proposal: "2.1, 2.6, 4"}
      2:
        text: The first call initializes, and the calls that race or follow it share that one attempt.
        breach: "`initialize` isn't sent exactly once for a connection"
        fix: >-
          Store the first attempt to initialize, and have all calls, subscriptions and sessions await that one; keep it
          after an error reply to a call.
        basis: spec
        cites: {proposal: "2.1, 2.6"}
      3:
        text: If that attempt fails, the next call SHOULD make another.
        breach: One failed attempt to connect breaks the transport for good
        fix: >-
          Forget a failed attempt to initialize or to open the connection's stream, so that the next call makes a new
          one.
        level: should
        basis: advice
        note: Otherwise one failure spoils the transport for good. The proposal doesn't speak of a failed attempt.
