clauses:
  - id: program-permission
    from: qwen
    rules:
      1:
        text: A permission request in the program's turn SHOULD get an answer.
        breach: A permission request gets no answer
        fix: Vote for one of the request's `options`, or for `cancelled`, or cancel the turn.
        harm: hang
        level: should
        basis: advice
        observed: The turn waits for a vote, by default for ever
      2:
        text: Another client's vote SHOULD NOT be taken for the program's own.
        breach: After another client's vote, the program's own is missing
        fix: Answer each request of your own turn, and match a `permission_resolved` to one by its `requestId`.
        harm: hang
        level: should
        basis: advice
        observed: Every client of a session hears of every vote
