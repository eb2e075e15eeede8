clauses:
  - id: liveness
    from: qwen
    rules:
      1:
        text: A subscription SHOULD last for as long as the daemon's heartbeats or pings come, however long no event does.
        breach: A quiet stream is dropped although heartbeats arrive
        fix: >-
          Turn off the library's total limit for streams, keep any read limit well over 15 s, answer pings, and let
          heartbeats reset the silence timer.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/PrefectHQ/fastmcp/pull/2848
        observed: It is heard every 15 s and closes a WebSocket that misses a pong
        note: ACP's RFD leaves liveness to each implementation.
      2:
        text: A consumer that reads nothing for a minute SHOULD keep its subscription.
        breach: A subscription is dropped while its consumer is busy
        fix: >-
          Run the silence timer only while you are waiting on the socket, not while the consumer has yet to ask for the
          next event.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/massive-com/client-python/issues/844
      3:
        text: When a stream's path goes dead without a reset, its subscription SHOULD fail, or be resumed, within 60 s.
        breach: A stream that goes silent isn't given up within 60 s
        fix: >-
          Give each stream a timer that any byte resets, and fail or resume it after about 45 s of silence; the daemon
          is heard every 15 s.
        harm: hang
        level: should
        edition: 2
        basis: advice
        source:
          - https://github.com/kylepelham/Drift/issues/15
          - https://github.com/mastra-ai/mastra/pull/22416
        observed: It is heard every 15 s
      4:
        text: When an ACP connection's path goes dead, pending calls SHOULD fail with the closed error within 60 s.
        breach: Calls on a silent connection don't fail as closed within 60 s
        fix: >-
          Treat about 45 s without a byte from the daemon as the connection's death, whatever you send, and fail pending
          calls with the closed error.
        harm: hang
        level: should
        edition: 2
        basis: advice
        observed: It is heard every 15 s
      5:
        text: When an ACP connection's path goes dead, `connected` SHOULD turn false within 60 s.
        breach: "`connected` stays true on a connection that has gone silent"
        fix: >-
          Run the silence timer even when no call is pending, and clear `connected` after about 45 s without a byte from
          the daemon.
        level: should
        edition: 2
        basis: advice
        observed: It is heard every 15 s
      6:
        text: A transport that has sat idle SHOULD still work, with its sessions.
        breach: A transport or its session stops working after sitting idle
        fix: Keep an idle ACP connection open, and drop a pooled HTTP socket as soon as the daemon closes it.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/nodejs/node/issues/20256
        observed: It closes an idle HTTP socket after 6 s
      7:
        text: A call without a `timeout` SHOULD wait for as long as a living daemon takes.
        breach: A slow call without a `timeout` is given up
        fix: Turn off default time limits, your own and the HTTP library's, for calls whose caller set no `timeout`.
        level: should
        edition: 2
        from: acp
        basis: advice
        source: https://github.com/junjiem/dify-plugin-tools-mcp_sse/issues/91
        observed: A turn or a side question can take minutes
      8:
        text: Every byte SHOULD count as a sign of life, so that an event that trickles in arrives.
        breach: An event that trickles in slowly is taken for a dead stream
        fix: Reset the silence timer on every byte received, not only on a whole line or frame.
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: A heartbeat waits behind the frame in progress
      9:
        text: A socket SHOULD NOT be used again after the idle time that its server gave in `Keep-Alive`.
        breach: A socket is reused after its `Keep-Alive` time has passed
        fix: >-
          Read `timeout` in the response's `Keep-Alive` header, and drop an idle socket from the pool before that time
          is up.
        level: should
        edition: 3
        basis: advice
        note: >-
          The server may close the socket just as a POST goes out, and a POST can't be sent again. No standard in force
          defines the header.
