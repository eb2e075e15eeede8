clauses:
  - id: events-epoch
    from: qwen
    rules:
      1:
        text: A stream names its epoch in `X-Qwen-Event-Epoch`, and a cursor that comes with that epoch is honoured.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      2:
        text: A cursor that comes with another epoch gives `state_resync_required` before the replay.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      3:
        text: An epoch is ignored if it is malformed, or comes without a cursor.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      4:
        text: A session that is closed and loaded again SHOULD have a new epoch.
        level: should
        basis: advice
        observed: Its ids start again, and only the epoch tells an old cursor from a new one.
      5:
        text: On `acp-http` too, a cursor that comes with another epoch SHOULD give `state_resync_required`.
        level: should
        basis: advice
        observed: The documents give epochs to REST alone, but the daemon has them on both SSE wires.
