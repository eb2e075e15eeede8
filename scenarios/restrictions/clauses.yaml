clauses:
  - id: restrictions
    from: qwen
    rules:
      1:
        text: A session's `approvalMode` takes effect, or the call is refused.
        breach: A session's `approvalMode` is silently dropped
        fix: >-
          ACP's new, load and resume ignore `approvalMode`: set the mode in a further call, send the request over REST,
          or refuse it.
        harm: data
        edition: 2
        basis: advice
        observed: "`session/new`, `session/load` and `session/resume` don't read it"
        note: Otherwise the restriction is lost without a sign, and the agent may do what the caller forbade.
      2:
        text: An agent is created with its limits, such as `disallowedTools` and `approvalMode`, or the call is refused.
        breach: An agent is silently created without its limits
        fix: >-
          ACP's method ignores `disallowedTools`, `approvalMode` and the like: create such an agent over REST, or refuse
          the call.
        harm: data
        edition: 2
        basis: advice
        observed: Its ACP method doesn't read them
        note: Otherwise the limits are lost without a sign, and the agent may do what the caller forbade.
      3:
        text: A file is never overwritten against the write's `mode` or `expectedHash`.
        breach: A file is overwritten despite `mode` or `expectedHash`
        fix: "ACP's method always overwrites: send a write that has `mode` or `expectedHash` over REST, or refuse it."
        harm: data
        edition: 2
        basis: advice
        observed: Its ACP method always overwrites
        note: Otherwise the file's content is lost.
      4:
        text: Any field that an ACP method ignores reaches the daemon another way, such as over REST, or the call is refused.
        breach: A field that the ACP method ignores is silently dropped
        fix: Send a call that has `atRecordId`, `bom`, `lineEnding` or an agent's `scope` over REST, or refuse it.
        harm: data
        edition: 2
        basis: advice
        observed: Its ACP methods don't read `atRecordId`, `bom`, `lineEnding` or an agent's `scope`
        note: Otherwise the field is lost without a sign, and the call does something else than was asked.
