clauses:
  - id: fallback
    from: qwen
    rules:
      1:
        text: After a failure, a plain transport doesn't change wire.
        basis: spec
        cites: {proposal: "2.8"}
      2:
        text: After a failure, a plain transport doesn't send a caller's write again.
        from: acp
        basis: advice
        note: Otherwise a turn or a write is done twice. RFC 9110 9.2.2 only recommends against such a retry.
      3:
        text: >-
          The consumer is the one to fall back, and can: after a drop, a new REST transport loads the session, sees the
          history, and receives live events.
        basis: spec
        cites: {proposal: "2.8"}
      4:
        text: After a failure, a plain transport SHOULD NOT send a caller's read again.
        level: should
        from: acp
        basis: advice
        note: The caller is the one to decide on a retry. RFC 9110 9.2.2 allows a client to repeat a read.
