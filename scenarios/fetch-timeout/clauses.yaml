clauses:
  - id: fetch-timeout
    from: qwen
    rules:
      1:
        text: On ACP, a `timeout` above 0 ends the call with a timeout or abort error.
        source: Proposal 2.1
      2:
        text: On REST, a `timeout` above 0 SHOULD end the call, and no other, with a timeout or abort error.
        level: should
        source: Proposal 2.1, 2.5
      3:
        text: A `timeout` of 0 sets no limit, and any other ends nothing before it is due.
        source: Proposal 2.1
      4:
        text: After a call's `timeout` has passed, the transport still works.
        source: Proposal 2.1
