clauses:
  - id: abort-subscription
    from: qwen
    rules:
      1:
        text: A subscription that is aborted ends, cleanly or as aborted.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "The abort takes nothing with it: other subscriptions, pending calls, `connected` and the session go on."
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: On REST, the socket of a subscription that has ended SHOULD be released.
        level: should
        basis: advice
        observed: A session allows 64 streams
      4:
        text: >-
          On `acp-http` the session outlives an aborted subscription, although the daemon takes a session away soon
          after its stream is closed.
        basis: spec
        cites: {proposal: "2.1"}
        observed: The grace for a closed stream is 10 s
      5:
        text: A subscription that is left, as by `break`, takes no more with it than one that is aborted.
        basis: advice
        note: >-
          The proposal speaks only of an abort. If leaving takes more with it, a running turn or other subscribers'
          events are lost.
