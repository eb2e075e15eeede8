clauses:
  - id: fallback
    from: qwen
    rules:
      1:
        text: After a failure, a plain transport doesn't change wire.
        breach: A transport switches to another protocol after a failure
        fix: >-
          Report a refusal, a 404 or a dead connection to the caller; don't retry over REST in place of ACP, or the
          other way round.
        basis: spec
        cites: {proposal: "2.8"}
      2:
        text: After a failure, a plain transport doesn't send a caller's write again.
        breach: A write is sent again after a failure
        fix: >-
          Turn off retries of POSTs, in the HTTP library too: after a dropped socket or a 429, 502, 503 or 504, the
          daemon may already have acted.
        harm: data
        from: acp
        basis: advice
        note: Otherwise a turn or a write is done twice. RFC 9110 9.2.2 only recommends against such a retry.
      3:
        text: >-
          The consumer is the one to fall back, and can: after a drop, a new REST transport loads the session, sees the
          history, and receives live events.
        breach: A new REST transport can't take over a session with its history
        fix: >-
          Return the whole body of the session's `load` route, history included, and keep no state that an earlier
          transport could spoil.
        harm: data
        basis: spec
        cites: {proposal: "2.8"}
      4:
        text: After a failure, a plain transport SHOULD NOT send a caller's read again.
        breach: A read is sent again after a failure
        fix: Turn off automatic retries of reads, and give the caller the 503 or the error.
        reliesOn: fallback.2
        level: should
        from: acp
        basis: advice
        note: The caller is the one to decide on a retry. RFC 9110 9.2.2 allows a client to repeat a read.
