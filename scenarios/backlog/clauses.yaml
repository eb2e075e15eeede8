clauses:
  - id: backlog
    from: qwen
    rules:
      1:
        text: >-
          A slow consumer either gets every event or hears of the loss, by `client_evicted`, `state_resync_required` or
          an error.
        breach: A slow consumer loses events without being told
        fix: >-
          When a queue is full, by count or by bytes, fail the subscription rather than drop events or end cleanly, and
          pass `client_evicted` on.
        harm: data
        basis: advice
        observed: It evicts a slow consumer
        note: Otherwise events are lost without a sign. The proposal doesn't speak of slow consumers.
      2:
        text: REST SHOULD forward `maxQueued`.
        breach: "`maxQueued` doesn't reach the daemon"
        fix: Put `maxQueued` in the query of the event stream's URL whenever it is given, also together with a cursor.
        level: should
        basis: advice
        note: The proposal names the option, and doesn't say what it does.
