clauses:
  - id: restrictions
    from: qwen
    rules:
      1:
        text: A session's `approvalMode` takes effect, or the call is refused.
        edition: 2
        basis: advice
        observed: "`session/new`, `session/load` and `session/resume` don't read it"
        note: Otherwise the restriction is lost without a sign, and the agent may do what the caller forbade.
      2:
        text: An agent is created with its limits, such as `disallowedTools` and `approvalMode`, or the call is refused.
        edition: 2
        basis: advice
        observed: Its ACP method doesn't read them
        note: Otherwise the limits are lost without a sign, and the agent may do what the caller forbade.
      3:
        text: A file is never overwritten against the write's `mode` or `expectedHash`.
        edition: 2
        basis: advice
        observed: Its ACP method always overwrites
        note: Otherwise the file's content is lost.
      4:
        text: Any field that an ACP method ignores reaches the daemon another way, such as over REST, or the call is refused.
        edition: 2
        basis: advice
        observed: Its ACP methods don't read `atRecordId`, `bom`, `lineEnding` or an agent's `scope`
        note: Otherwise the field is lost without a sign, and the call does something else than was asked.
