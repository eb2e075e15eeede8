clauses:
  - id: turn-queue
    from: qwen
    rules:
      1:
        text: Prompts that come during a turn wait for it, and run in the order in which they came.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
      2:
        text: A cancel leaves the waiting prompts to run.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/cancel"}
      3:
        text: A waiting prompt SHOULD be announced as it is added, started and completed.
        level: should
        basis: advice
        observed: The documents name the three `pending_prompt_*` events, but don't define them.
      4:
        text: A waiting prompt that is removed SHOULD end with the reason `cancelled`, and leave the running turn alone.
        level: should
        basis: advice
        note: >-
          The reference says that such a prompt can end as `cancelled`, but doesn't describe the route that removes it.
      5:
        text: A prompt past the session's advertised limit is refused with `prompt_queue_full`.
        basis: spec
        cites: {qwen/user-guide: "CLI flags, --max-pending-prompts-per-session"}
