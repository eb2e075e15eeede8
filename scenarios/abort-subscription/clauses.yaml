clauses:
  - id: abort-subscription
    from: qwen
    rules:
      1:
        text: A subscription that is aborted ends, cleanly or as aborted.
        breach: An aborted subscription goes on, or ends with the wrong error
        fix: >-
          Watch the abort signal while connecting, during a read and between reads, and end cleanly or with the abort
          error, not the closed error.
        harm: hang
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "The abort takes nothing with it: other subscriptions, pending calls, `connected` and the session go on."
        breach: Aborting a subscription disturbs other work on the transport
        fix: >-
          On an abort remove only that subscriber: keep the connection, the turn and other subscribers, and allow
          subscribing to the session again.
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: On REST, the socket of a subscription that has ended SHOULD be released.
        breach: An ended subscription leaves its socket open
        fix: >-
          Close the stream's HTTP response whenever the subscription ends, by an abort or because the consumer stops
          reading.
        reliesOn: abort-subscription.1
        level: should
        basis: advice
        observed: A session allows 64 streams
      4:
        text: >-
          On `acp-http` the session outlives an aborted subscription, although the daemon takes a session away soon
          after its stream is closed.
        breach: The session is lost after its subscription is aborted
        fix: >-
          Keep the connection and the session's stream open when the last subscriber aborts; the daemon takes the
          session away 10 s after its stream closes.
        reliesOn: abort-subscription.2
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
        observed: The grace for a closed stream is 10 s
      5:
        text: A subscription that is left, as by `break`, takes no more with it than one that is aborted.
        breach: Breaking out of a subscription disturbs the session or other work
        fix: >-
          When a consumer stops reading, remove only that subscriber: keep the connection, the session's stream and the
          turn, and allow subscribing again.
        reliesOn: abort-subscription.2
        harm: data
        basis: advice
        note: >-
          The proposal speaks only of an abort. If leaving takes more with it, a running turn or other subscribers'
          events are lost.
