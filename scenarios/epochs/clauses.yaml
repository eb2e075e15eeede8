clauses:
  - id: epochs
    from: qwen
    feature: epoch
    rules:
      1:
        text: On the two SSE wires, `onEpoch` SHOULD be told the epoch of the stream.
        level: should
        edition: 2
        basis: advice
        observed: It names the epoch in `X-Qwen-Event-Epoch`
      2:
        text: A cursor's `epoch` reaches the daemon, so that a stale one brings `state_resync_required`.
        edition: 2
        basis: advice
        observed: Without it a cursor from before a reload skips events silently
        note: Otherwise events are lost without a sign. The proposal has no epochs.
