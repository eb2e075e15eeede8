clauses:
  - id: abort-ordinary
    from: qwen
    rules:
      1:
        text: An aborted call other than a prompt is rejected as aborted.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "Nothing happens but that rejection: no `session/cancel` is sent and no connection closes."
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A reply that comes after the abort is dropped.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: A call that was aborted before it began SHOULD NOT be sent.
        level: should
        basis: advice
        note: The proposal speaks only of a signal that aborts while its call is pending.
