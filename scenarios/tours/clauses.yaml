clauses:
  - id: tour
    from: qwen
    rules:
      1:
        text: The daemon's messages keep the shapes that are on record.
        noCase: Tours only make the daemon talk, and `diff --daemon` compares what it says
