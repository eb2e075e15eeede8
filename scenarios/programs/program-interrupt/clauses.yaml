clauses:
  - id: program-interrupt
    from: qwen
    rules:
      1:
        text: SIGINT SHOULD cancel the program's turn.
        breach: SIGINT leaves the turn running
        fix: Catch SIGINT, and cancel the turn before you exit.
        level: should
        basis: advice
        observed: A REST turn runs on without its client, and one on `acp-http` for 10 s
      2:
        text: A program SHOULD end at SIGINT.
        breach: The program doesn't end at SIGINT
        fix: Let SIGINT end every wait, and wait only briefly for the cancel to be confirmed.
        harm: hang
        level: should
        basis: advice
        note: The signal goes to the program and its children, as Ctrl-C in a terminal does.
      3:
        text: A program that SIGINT stops in its turn SHOULD NOT claim success.
        breach: The program succeeds though it was interrupted
        fix: Exit with 130 after SIGINT.
        level: should
        basis: advice
        note: A script that runs it would go on with half an answer.
