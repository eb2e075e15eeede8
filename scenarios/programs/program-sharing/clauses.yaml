clauses:
  - id: program-sharing
    from: qwen
    rules:
      1:
        text: The end of another client's turn is not taken for the end of the program's own.
        breach: Another client's turn is taken for the program's own
        fix: Wait for the `turn_complete` or `turn_error` with the `promptId` of your 202, or on ACP for your prompt's reply.
        harm: data
        basis: advice
        observed: "`POST /session` hands every caller the same session, whose prompts wait in a queue"
        note: Otherwise the program's own answer is lost without a sign.
      2:
        text: On REST, the text of another client's turn is not printed.
        breach: Another client's answer is printed
        fix: Print only the chunks that have the `promptId` of your 202.
        harm: data
        basis: advice
        note: Otherwise the user gets the answer to someone else's prompt. ACP's updates don't name their prompt.
      3:
        text: On REST, a permission request of another client's turn gets no vote from the program.
        breach: The program votes in another client's turn
        fix: Vote only on the requests that have the `promptId` of your 202.
        harm: data
        basis: advice
        note: The first vote wins, so the program would allow or refuse an edit that someone else was asked about.
      4:
        text: On REST, SIGINT SHOULD NOT cancel another client's turn.
        breach: SIGINT cancels another client's turn
        fix: Cancel with `DELETE /session/:id/pending-prompts/:promptId`, which stops only your own prompt.
        level: should
        basis: advice
        observed: "`POST /session/:id/cancel` stops the running turn, whoever started it"
