clauses:
  - id: auto-reconnect
    from: qwen
    feature: auto-reconnect
    rules:
      1:
        text: After a closed error, and no other, the wrapper builds the preferred transport again, or else REST.
        basis: spec
        cites: {proposal: "2.8"}
      2:
        text: The wrapper SHOULD build nothing after `dispose`.
        level: should
        basis: advice
        note: "`dispose` itself causes a closed error, and a connection that is built for it is never closed."
      3:
        text: The wrapper's `type` and `supportsReplay` are those of the transport in use.
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      4:
        text: A prompt that may have arrived is not sent again.
        basis: advice
        note: Otherwise the turn's work is done twice. The proposal doesn't say whether the wrapper repeats a call.
      5:
        text: A gap in events is not hidden.
        basis: advice
        note: >-
          The proposal's 2.8 allows events to be lost in a reconnect. A subscriber that isn't told has lost them for
          good.
      6:
        text: Each time that the wrapper rebuilds, it leaves loading the session to the caller.
        basis: spec
        cites: {proposal: "2.8"}
      7:
        text: The wrapper SHOULD work again after an outage of 20 s.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/2517
      8:
        text: The wrapper SHOULD make at most 30 attempts in 15 s.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/cline/cline/issues/12119
      9:
        text: The wrapper SHOULD rebuild once, no matter how many callers failed.
        level: should
        basis: advice
        note: Each further rebuild costs a connection. The proposal doesn't speak of callers that fail together.
      10:
        text: The wrapper SHOULD rebuild however often a connection is lost, if each one worked for a while.
        level: should
        edition: 3
        basis: advice
        source: https://github.com/cloudwalk/hermes-mcp/issues/67
