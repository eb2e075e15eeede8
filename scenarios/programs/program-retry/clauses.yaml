clauses:
  - id: program-retry
    from: qwen
    rules:
      1:
        text: A program that tries again SHOULD pause, and make at most 30 attempts in 3 s.
        breach: The program retries without a pause
        fix: Sleep before each new attempt, also after a stream that opened and then ended, and longer each time.
        level: should
        basis: advice
        note: A tight loop burdens a daemon that is trying to come back.
      2:
        text: A request that was refused SHOULD NOT be made again before its `Retry-After` has passed.
        breach: The program ignores `Retry-After`
        fix: At a 429 or a 503, sleep for the seconds in `Retry-After`, or exit with an error.
        level: should
        basis: advice
        note: RFC 9110 10.2.3 says what `Retry-After` means, and doesn't require a client to obey it.
      3:
        text: A program SHOULD give up at a 401.
        breach: The program doesn't give up at a 401
        fix: Retry only after a network error, a 429 or a 5xx, and exit with an error at any other refusal.
        harm: hang
        level: should
        basis: advice
        observed: A refused token stays refused
