clauses:
  - id: auto-reconnect
    from: qwen
    feature: auto-reconnect
    rules:
      1:
        text: After a closed error, and no other, the wrapper builds the preferred transport again, or else REST.
        breach: Reconnecting starts on the wrong error, or doesn't fall back to REST
        fix: >-
          Rebuild only after the closed error, not after an abort or another error; try the preferred transport first,
          and use REST if that fails.
        basis: spec
        cites: {proposal: "2.8"}
      2:
        text: The wrapper SHOULD build nothing after `dispose`.
        breach: A connection is made or left open after `dispose` of the wrapper
        fix: >-
          Mark the wrapper as disposed first, check that mark before and after each rebuild, and dispose a transport
          that is finished too late.
        reliesOn: [dispose.1, dispose.2]
        level: should
        basis: advice
        note: "`dispose` itself causes a closed error, and a connection that is built for it is never closed."
      3:
        text: The wrapper's `type` and `supportsReplay` are those of the transport in use.
        breach: "`type` or `supportsReplay` is wrong after a fallback to REST"
        fix: >-
          Read `type` and `supportsReplay` from the transport now in use each time; don't copy them from the first one.
        reliesOn: auto-reconnect.1
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      4:
        text: A prompt that may have arrived is not sent again.
        breach: A prompt is sent again after a reconnect
        fix: >-
          Give the caller the closed error of a prompt that was in flight; rebuild the transport, but don't repeat the
          prompt.
        reliesOn: fallback.2
        harm: data
        basis: advice
        note: Otherwise the turn's work is done twice. The proposal doesn't say whether the wrapper repeats a call.
      5:
        text: A gap in events is not hidden.
        breach: Events are lost in a reconnect and the subscriber isn't told
        fix: >-
          Subscribe again from the last event's id; where the stream or the session can't be resumed, fail the
          subscription.
        reliesOn: [closed-fan-out.1, closed-fan-out.6]
        harm: data
        basis: advice
        note: >-
          The proposal's 2.8 allows events to be lost in a reconnect. A subscriber that isn't told has lost them for
          good.
      6:
        text: Each time that the wrapper rebuilds, it leaves loading the session to the caller.
        breach: A drop isn't followed by a plain rebuild of the preferred transport
        fix: >-
          After every drop, build the preferred transport again, and send no `session/load` yourself: leave that to the
          caller.
        reliesOn: auto-reconnect.1
        basis: spec
        cites: {proposal: "2.8"}
      7:
        text: The wrapper SHOULD work again after an outage of 20 s.
        breach: The reconnecting wrapper stays broken after an outage
        fix: "Don't treat a failed rebuild as final: try again on a later call."
        level: should
        edition: 2
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/2517
      8:
        text: The wrapper SHOULD make at most 30 attempts in 15 s.
        breach: The reconnecting wrapper hammers a daemon that is away
        fix: Pause between attempts to rebuild, longer each time, so that there are at most 30 in 15 s.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/cline/cline/issues/12119
      9:
        text: The wrapper SHOULD rebuild once, no matter how many callers failed.
        breach: A drop doesn't lead to exactly one rebuild of the preferred transport
        fix: >-
          After a closed error, start one rebuild of the preferred transport, and let all callers that failed share it.
        reliesOn: [closed-fan-out.1, lazy-init.2]
        level: should
        basis: advice
        note: Each further rebuild costs a connection. The proposal doesn't speak of callers that fail together.
      10:
        text: The wrapper SHOULD rebuild however often a connection is lost, if each one worked for a while.
        breach: The reconnecting wrapper gives up after several drops
        fix: Reset the count of attempts once a rebuilt connection has worked; set no limit over the wrapper's lifetime.
        level: should
        edition: 3
        basis: advice
        source: https://github.com/cloudwalk/hermes-mcp/issues/67
