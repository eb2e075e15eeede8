clauses:
  - id: load
    from: qwen
    rules:
      1:
        text: Open subscriptions, 140 of them on REST, SHOULD hold up neither each other nor a call.
        breach: Many open subscriptions block each other or calls
        fix: >-
          Lift the HTTP pool's limit on sockets for each host (often 6, 20 or 100), or keep event streams out of that
          pool.
        harm: hang
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/openhab/openhab-android/pull/1330
        observed: It allows 32 sessions with 64 streams each and 256 sockets
      2:
        text: Calls that wait for their answers, 140 of them, SHOULD hold up no other call and no subscription.
        breach: Many pending calls block other calls or subscriptions
        fix: >-
          Lift any limit on concurrent calls or pooled sockets, so that a cancel or a subscription still goes out while
          140 calls wait.
        reliesOn: [load.1, load.3]
        harm: hang
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: A turn ends only when a cancel or a vote gets through
      3:
        text: >-
          A call or subscription that is aborted, times out or fails SHOULD give back its socket and its place in any
          pool.
        breach: Abandoned or failed requests use up the sockets or the pool
        fix: >-
          Release the socket and the pool slot on every path: an abort, a timeout, an error, a refused stream and a body
          that nobody reads.
        harm: hang
        level: should
        edition: 2
        basis: advice
        source: https://github.com/encode/httpcore/issues/1093
        observed: It allows 256 sockets
      4:
        text: A refusal at one of the daemon's limits SHOULD take no other session or subscription with it.
        breach: One refusal at a daemon's limit breaks other sessions or streams
        fix: Fail only the call or subscription that was refused; don't close the connection or dispose the transport.
        level: should
        edition: 2
        basis: advice
        observed: It limits sessions and streams
      5:
        text: A request of over 10 MiB SHOULD fail alone.
        breach: An oversized request doesn't fail alone
        fix: >-
          Check a message's size before sending it on a WebSocket, and fail just that call if it is over 10 MiB; the
          daemon would close the socket.
        level: should
        edition: 2
        basis: advice
        observed: It closes the whole WebSocket for such a message
