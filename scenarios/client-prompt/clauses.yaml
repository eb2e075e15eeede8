clauses:
  - id: client-prompt
    from: qwen
    feature: client
    rules:
      1:
        text: On every transport, the client's `prompt` returns the `stopReason` of the turn, or an error if the turn failed.
        basis: advice
        note: >-
          Otherwise the turn's outcome is lost, or a failure is taken for a success. The proposal doesn't define the
          client's `prompt`.
      2:
        text: >-
          After a 202, `prompt` waits for the `turn_complete` or `turn_error` that has its `promptId`, which may have
          come before the 202.
        basis: advice
        observed: REST answers a prompt at once with 202
        note: Otherwise the turn's outcome is lost, or another turn's is returned in its place.
      3:
        text: An abort rejects `prompt` as aborted and cancels the turn, also after a 202.
        basis: spec
        cites: {proposal: "2.1"}
        citedFor: acp
        note: On REST the proposal demands only that the request is closed.
      4:
        text: Aborting a queued prompt SHOULD remove that prompt and spare the running turn.
        level: should
        basis: advice
        observed: On REST prompts queue and a cancel stops the running turn
      5:
        text: "`prompt` SHOULD wait for as long as its turn takes."
        level: should
        edition: 2
        basis: advice
        source: https://github.com/PrefectHQ/fastmcp/issues/442
      6:
        text: On REST, `prompt` SHOULD resume a stream that is ended or reset, however often.
        level: should
        edition: 2
        basis: advice
        observed: The turn runs on and the cursor allows a resume
      7:
        text: On REST, `prompt` SHOULD outlast 20 s in which its stream is refused with 429, 502 or 503.
        level: should
        edition: 2
        basis: advice
        observed: The turn runs on and the cursor allows a resume
      8:
        text: "`prompt` SHOULD ask for its stream at most 30 times in 15 s, and never before a `Retry-After` has passed."
        level: should
        edition: 2
        basis: advice
        source: https://github.com/vercel-labs/fx/issues/301
        note: RFC 9110 10.2.3 says what `Retry-After` means, and doesn't require a client to obey it.
      9:
        text: "`prompt` SHOULD fail when its turn is lost, with the agent or with the session's epoch."
        level: should
        edition: 2
        basis: advice
        observed: No `turn_complete` comes for such a turn
