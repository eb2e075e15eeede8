clauses:
  - id: backlog
    from: qwen
    rules:
      1:
        text: >-
          A slow consumer either gets every event or hears of the loss, by `client_evicted`, `state_resync_required` or
          an error.
        basis: advice
        observed: It evicts a slow consumer
        note: Otherwise events are lost without a sign. The proposal doesn't speak of slow consumers.
      2:
        text: REST SHOULD forward `maxQueued`.
        level: should
        basis: advice
        note: The proposal names the option, and doesn't say what it does.
