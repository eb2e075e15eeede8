clauses:
  - id: events-epoch
    from: qwen
    rules:
      1:
        text: A stream names its epoch in `X-Qwen-Event-Epoch`, and a cursor that comes with that epoch is honoured.
        breach: A REST stream gives no valid epoch, or doesn't honour its own
        fix: >-
          Send the same `X-Qwen-Event-Epoch` header on each stream of a live session, and resume without a resync when a
          client sends it back.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      2:
        text: A cursor that comes with another epoch gives `state_resync_required` before the replay.
        breach: A REST stream trusts a `Last-Event-ID` from another epoch
        fix: >-
          Compare the request's `X-Qwen-Event-Epoch` with the session's, and if they differ, send
          `state_resync_required` before any other event.
        harm: data
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      3:
        text: An epoch is ignored if it is malformed, or comes without a cursor.
        breach: An unusable epoch header gets a resync or a refusal
        fix: >-
          Ignore `X-Qwen-Event-Epoch` if it is malformed or comes without `Last-Event-ID`, and open the stream as usual.
        basis: spec
        cites: {qwen/openapi: subscribeSessionEvents}
      4:
        text: A session that is closed and loaded again SHOULD have a new epoch.
        breach: A session that is closed and loaded again gets no new epoch
        fix: >-
          Make a new `X-Qwen-Event-Epoch` whenever a session's event ids start again, as they do when a closed session
          is loaded.
        harm: data
        level: should
        basis: advice
        observed: Its ids start again, and only the epoch tells an old cursor from a new one.
      5:
        text: On `acp-http` too, a cursor that comes with another epoch SHOULD give `state_resync_required`.
        breach: An ACP stream trusts a `Last-Event-ID` from another epoch
        fix: >-
          On `GET /acp` too, compare `X-Qwen-Event-Epoch` with the session's, and if they differ, send
          `state_resync_required` first.
        harm: data
        level: should
        basis: advice
        observed: The documents give epochs to REST alone, but the daemon has them on both SSE wires.
