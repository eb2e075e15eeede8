clauses:
  - id: vote-outcome
    from: qwen
    rules:
      1:
        text: A vote on REST gives 200 `{}`, and is announced by `permission_resolved` with its outcome.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId"}
      2:
        text: On ACP, the response to a permission request SHOULD count as a vote, and be announced in the same way.
        level: should
        basis: draft
        cites: {qwen/acp-design: "4.3", qwen/protocol: "POST /permission/:requestId"}
      3:
        text: Under the policy `first-responder`, a vote counts though another client prompted.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId", qwen/user-guide: What it gives you}
      4:
        text: An open request is resolved as `cancelled` when its turn is cancelled or its session is closed.
        basis: spec
        cites: {qwen/protocol: "POST /permission/:requestId, DELETE /session/:id"}
      5:
        text: On ACP, a request SHOULD be resolved as `cancelled` if its response is malformed, or its connection ends.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R5), 14 (D1)"}
      6:
        text: On ACP, a `session/permission` request SHOULD vote as REST does, and give an error if it is late.
        level: should
        basis: advice
        observed: The published SDK votes in this way.
