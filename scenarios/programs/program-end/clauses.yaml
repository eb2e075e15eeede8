clauses:
  - id: program-end
    from: qwen
    rules:
      1:
        text: A program SHOULD end when its turn is over or lost, or its request is refused.
        breach: The program hangs
        fix: >-
          End at each way in which a turn can end, give each wait a timeout, and limit the retries; resume a stream with
          `Last-Event-ID`, or its turn's end may never come.
        harm: hang
        level: should
        basis: advice
        note: It gets 30 s by default. On `acp-http`, a reply that is lost is not replayed, but `turn_complete` is.
      2:
        text: A program SHOULD end when its turn is over before the daemon has acknowledged the prompt.
        breach: The program hangs after a quick turn
        fix: Keep what comes on the stream while the prompt is on its way, or on REST start the stream at the 202's `lastEventId`.
        harm: hang
        level: should
        basis: advice
        observed: A turn's events may arrive before the 202
      3:
        text: A program SHOULD end within three minutes when the daemon is gone or silent, or leaves a request unanswered.
        breach: The program waits over three minutes for a silent daemon
        fix: Limit the retries, give each request a timeout, and drop a stream that has been silent for 45 s.
        harm: hang
        level: should
        basis: advice
        observed: A live stream carries a comment or a ping every 15 s
