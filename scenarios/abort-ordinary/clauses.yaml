clauses:
  - id: abort-ordinary
    from: qwen
    rules:
      1:
        text: An aborted call other than a prompt is rejected as aborted.
        source: Proposal 2.1
      2:
        text: "Nothing happens but that rejection: no `session/cancel` is sent and no connection closes."
        source: Proposal 2.1
      3:
        text: A reply that comes after the abort is dropped.
        source: Proposal 2.1
      4:
        text: A call that was aborted before it began is not sent.
        source: Proposal 2.1
