clauses:
  - id: load
    from: qwen
    rules:
      1:
        text: Open subscriptions, 140 of them on REST, SHOULD hold up neither each other nor a call.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/openhab/openhab-android/pull/1330
        observed: It allows 32 sessions with 64 streams each and 256 sockets
      2:
        text: Calls that wait for their answers, 140 of them, SHOULD hold up no other call and no subscription.
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: A turn ends only when a cancel or a vote gets through
      3:
        text: >-
          A call or subscription that is aborted, times out or fails SHOULD give back its socket and its place in any
          pool.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/encode/httpcore/issues/1093
        observed: It allows 256 sockets
      4:
        text: A refusal at one of the daemon's limits SHOULD take no other session or subscription with it.
        level: should
        edition: 2
        basis: advice
        observed: It limits sessions and streams
      5:
        text: A request of over 10 MiB SHOULD fail alone.
        level: should
        edition: 2
        basis: advice
        observed: It closes the whole WebSocket for such a message
