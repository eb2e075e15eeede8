clauses:
  - id: lazy-init
    from: qwen
    rules:
      1:
        text: A new transport sends nothing.
        basis: spec
        cites: {proposal: "2.1, 2.6, 4"}
      2:
        text: The first call initializes, and the calls that race or follow it share that one attempt.
        basis: spec
        cites: {proposal: "2.1, 2.6"}
      3:
        text: If that attempt fails, the next call SHOULD make another.
        level: should
        basis: advice
        note: Otherwise one failure spoils the transport for good. The proposal doesn't speak of a failed attempt.
