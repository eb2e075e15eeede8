clauses:
  - id: fallback
    from: qwen
    rules:
      1:
        text: After a failure, a plain transport doesn't change wire.
        source: Proposal 2.8
      2:
        text: After a failure, a plain transport doesn't send a caller's request again.
        from: acp
        source:
          - Proposal 2.8
          - RFC 9110 9.2.2
      3:
        text: >-
          The consumer is the one to fall back, and can: after a drop, a new REST transport loads the session, sees the
          history, and receives live events.
        source: Proposal 2.8
