clauses:
  - id: turn-queue
    from: qwen
    rules:
      1:
        text: Prompts that come during a turn wait for it, and run in the order in which they came.
        breach: Queued prompts don't finish in the order in which they came
        fix: >-
          Keep one first-in, first-out queue for each session, and start a prompt only after the turn before it has sent
          its `turn_complete`.
        harm: data
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
      2:
        text: A cancel leaves the waiting prompts to run.
        breach: Cancelling a turn also stops the prompts queued behind it
        fix: On a cancel, abort only the running turn, and then start the next prompt in the queue.
        harm: data
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/cancel"}
      3:
        text: A waiting prompt SHOULD be announced as it is added, started and completed.
        breach: A queued prompt's `pending_prompt_*` events are missing or wrong
        fix: >-
          Send `pending_prompt_added`, `pending_prompt_started` and `pending_prompt_completed` in that order, each with
          `sessionId` and `promptId`.
        level: should
        basis: advice
        observed: The documents name the three `pending_prompt_*` events, but don't define them.
      4:
        text: A waiting prompt that is removed SHOULD end with the reason `cancelled`, and leave the running turn alone.
        breach: Removing a queued prompt doesn't cancel that prompt alone
        fix: >-
          End a removed prompt with a `turn_complete` that has its `promptId` and `stopReason: cancelled`, and leave the
          running turn alone.
        harm: data
        level: should
        basis: advice
        note: >-
          The reference says that such a prompt can end as `cancelled`, but doesn't describe the route that removes it.
      5:
        text: A prompt past the session's advertised limit is refused with `prompt_queue_full`.
        breach: The advertised prompt limit isn't enforced with `prompt_queue_full`
        fix: >-
          Accept prompts up to `maxPendingPromptsPerSession`, counting the running one, and refuse the next with 503 and
          `code: prompt_queue_full`.
        basis: spec
        cites: {qwen/user-guide: "CLI flags, --max-pending-prompts-per-session"}
