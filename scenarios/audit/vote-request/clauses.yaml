clauses:
  - id: vote-request
    from: qwen
    rules:
      1:
        text: A permission request SHOULD have a `requestId`, the session's id, and ACP's `toolCall` and `options`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Permissions, qwen/acp-design: "4.2, 17.1"}
      2:
        text: A request that is still open SHOULD be replayed on `acp-http` under the JSON-RPC id that it had.
        level: should
        basis: draft
        cites: {qwen/resume-design: Two replay-correctness guards this unlocks}
