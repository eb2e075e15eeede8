clauses:
  - id: liveness
    from: qwen
    rules:
      1:
        text: A subscription SHOULD last for as long as the daemon's heartbeats or pings come, however long no event does.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/PrefectHQ/fastmcp/pull/2848
        observed: It is heard every 15 s and closes a WebSocket that misses a pong
        note: ACP's RFD leaves liveness to each implementation.
      2:
        text: A consumer that reads nothing for a minute SHOULD keep its subscription.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/massive-com/client-python/issues/844
      3:
        text: When a stream's path goes dead without a reset, its subscription SHOULD fail, or be resumed, within 60 s.
        level: should
        edition: 2
        basis: advice
        source:
          - https://github.com/kylepelham/Drift/issues/15
          - https://github.com/mastra-ai/mastra/pull/22416
        observed: It is heard every 15 s
      4:
        text: When an ACP connection's path goes dead, pending calls SHOULD fail with the closed error within 60 s.
        level: should
        edition: 2
        basis: advice
        observed: It is heard every 15 s
      5:
        text: When an ACP connection's path goes dead, `connected` SHOULD turn false within 60 s.
        level: should
        edition: 2
        basis: advice
        observed: It is heard every 15 s
      6:
        text: A transport that has sat idle SHOULD still work, with its sessions.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/nodejs/node/issues/20256
        observed: It closes an idle HTTP socket after 6 s
      7:
        text: A call without a `timeout` SHOULD wait for as long as a living daemon takes.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/junjiem/dify-plugin-tools-mcp_sse/issues/91
        observed: A turn or a side question can take minutes
      8:
        text: Every byte SHOULD count as a sign of life, so that an event that trickles in arrives.
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: A heartbeat waits behind the frame in progress
      9:
        text: A socket SHOULD NOT be used again after the idle time that its server gave in `Keep-Alive`.
        level: should
        edition: 3
        basis: advice
        note: >-
          The server may close the socket just as a POST goes out, and a POST can't be sent again. No standard in force
          defines the header.
