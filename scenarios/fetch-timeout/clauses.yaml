clauses:
  - id: fetch-timeout
    from: qwen
    rules:
      1:
        text: On ACP, a `timeout` above 0 ends the call with a timeout or abort error.
        breach: An ACP call's `timeout` doesn't end it with a timeout error
        fix: >-
          Start the timer when the call is made, before connecting, for prompts too, and reject with a timeout or abort
          error when it fires.
        basis: spec
        cites: {proposal: "2.1, 2.4"}
        note: The proposal names no error for a timeout, so either kind will do.
      2:
        text: On REST, a `timeout` above 0 SHOULD end the call, and no other, with a timeout or abort error.
        breach: A REST call's `timeout` doesn't end that call, and it alone
        fix: >-
          Apply `timeout` as one deadline for the whole call, body included, not for each read, and abort only that
          request with a timeout error.
        level: should
        basis: advice
        note: The proposal's 2.1 gives every transport the option, but its sketch of REST in 2.5 ignores it.
      3:
        text: A `timeout` of 0 sets no limit, and any other ends nothing before it is due.
        breach: A call times out before its `timeout` is due
        fix: >-
          Read `timeout` as milliseconds and 0 as no limit, clamp values past 31 bits, and turn off the HTTP library's
          own default limit.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: After a call's `timeout` has passed, the transport SHOULD still work.
        breach: A call's timeout breaks other calls
        fix: When a timer fires, fail only its own call and keep the connection; clear the timer when the call finishes.
        level: should
        basis: advice
        note: The proposal doesn't say what else a timeout may end.
