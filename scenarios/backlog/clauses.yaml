clauses:
  - id: backlog
    from: qwen
    rules:
      1:
        text: >-
          A slow consumer either gets every event or hears of the loss, by `client_evicted`, `state_resync_required` or
          an error.
        source: Proposal 2.1
        observed: It evicts a slow consumer
      2:
        text: REST forwards `maxQueued`.
        source: Proposal 2.1
