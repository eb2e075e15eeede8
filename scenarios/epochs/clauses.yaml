clauses:
  - id: epochs
    from: qwen
    feature: epoch
    rules:
      1:
        text: On the two SSE wires, `onEpoch` SHOULD be told the epoch of the stream.
        breach: "`onEpoch` isn't told the stream's epoch"
        fix: Read `X-Qwen-Event-Epoch` from the stream's response headers, and pass it to `onEpoch`.
        reliesOn: epochs.2
        level: should
        edition: 2
        basis: advice
        observed: It names the epoch in `X-Qwen-Event-Epoch`
      2:
        text: A cursor's `epoch` reaches the daemon, so that a stale one brings `state_resync_required`.
        breach: Resuming with an epoch skips events or doesn't report the new epoch
        fix: >-
          Send the cursor's `epoch` as `X-Qwen-Event-Epoch` beside `Last-Event-ID`, and pass on `state_resync_required`
          and the response's epoch.
        harm: data
        edition: 2
        basis: advice
        observed: Without it a cursor from before a reload skips events silently
        note: Otherwise events are lost without a sign. The proposal has no epochs.
