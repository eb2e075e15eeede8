clauses:
  - id: fetch-timeout
    from: qwen
    rules:
      1:
        text: On ACP, a `timeout` above 0 ends the call with an error.
        breach: An ACP call's `timeout` doesn't end it
        fix: >-
          Start the timer when the call is made, before connecting, for prompts too, and reject with a timeout or abort
          error when it fires.
        reliesOn: fetch-timeout.3
        basis: spec
        cites: {proposal: "2.1, 2.4"}
        note: The proposal names no error for a timeout, so any will do.
      2:
        text: On REST, a `timeout` above 0 SHOULD end the call, and no other, with a timeout or abort error.
        breach: A REST call's `timeout` doesn't end that call, and it alone
        fix: >-
          Apply `timeout` as one deadline for the whole call, body included, not for each read, and abort only that
          request with a timeout error.
        reliesOn: fetch-timeout.3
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
        text: A `timeout` SHOULD give a timeout or abort error, and leave the transport working.
        breach: A timeout gives the wrong error, or breaks other calls
        fix: >-
          When a timer fires, fail only its own call, with a timeout or abort error, and keep the connection; clear the
          timer when the call finishes.
        reliesOn: [fetch-timeout.1, fetch-timeout.3]
        level: should
        basis: advice
        note: The proposal doesn't say which error a timeout gives, or what else it may end.
