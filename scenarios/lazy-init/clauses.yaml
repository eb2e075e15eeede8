clauses:
  - id: lazy-init
    from: qwen
    rules:
      1:
        text: A new transport sends nothing.
        source: Proposal 2.1, 2.6
      2:
        text: The first call initializes, and the calls that race or follow it share that one attempt.
        source: Proposal 2.1, 2.6
      3:
        text: If that attempt fails, the next call SHOULD make another.
        level: should
        source: Proposal 2.1
