clauses:
  - id: abort-subscription
    from: qwen
    rules:
      1:
        text: A subscription that is aborted or left ends, cleanly or as aborted.
        source: Proposal 2.1
      2:
        text: "It takes nothing with it: other subscriptions, pending calls, `connected` and the session go on."
        source: Proposal 2.1
      3:
        text: On REST, the socket of a subscription that has ended SHOULD be released.
        level: should
        observed: A session allows 64 streams
      4:
        text: >-
          On `acp-http` the session outlives its subscription, although the daemon takes a session away soon after its
          stream is closed.
        source: Proposal 2.1
        observed: The grace for a closed stream is 10 s
