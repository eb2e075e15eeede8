clauses:
  - id: fetch-timeout
    from: qwen
    rules:
      1:
        text: On ACP, a `timeout` above 0 ends the call with a timeout or abort error.
        basis: spec
        cites: {proposal: "2.1, 2.4"}
        note: The proposal names no error for a timeout, so either kind will do.
      2:
        text: On REST, a `timeout` above 0 SHOULD end the call, and no other, with a timeout or abort error.
        level: should
        basis: advice
        note: The proposal's 2.1 gives every transport the option, but its sketch of REST in 2.5 ignores it.
      3:
        text: A `timeout` of 0 sets no limit, and any other ends nothing before it is due.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: After a call's `timeout` has passed, the transport SHOULD still work.
        level: should
        basis: advice
        note: The proposal doesn't say what else a timeout may end.
