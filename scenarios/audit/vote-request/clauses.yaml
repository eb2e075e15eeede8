clauses:
  - id: vote-request
    from: qwen
    rules:
      1:
        text: A permission request SHOULD have a `requestId`, the session's id, and ACP's `toolCall` and `options`.
        breach: A permission request lacks a field that clients need to answer it
        fix: >-
          Send `sessionId`, `toolCall.toolCallId`, `options` with `optionId`, `name` and `kind`, and `requestId`, which
          on ACP goes in `_meta.qwen`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Permissions, qwen/acp-design: "4.2, 17.1"}
      2:
        text: A request that is still open SHOULD be replayed on `acp-http` under the JSON-RPC id that it had.
        breach: An open permission request isn't replayed under its original id
        fix: >-
          Keep an open permission request's JSON-RPC `id` and `requestId`, and send it with both unchanged when the
          stream resumes.
        harm: data
        level: should
        basis: draft
        cites: {qwen/resume-design: Two replay-correctness guards this unlocks}
