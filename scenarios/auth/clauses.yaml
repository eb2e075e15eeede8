clauses:
  - id: auth
    from: acp
    rules:
      1:
        text: Every request, stream and upgrade carries the token.
        breach: The token is missing from a request
        fix: >-
          Add `Authorization` where all requests pass: streams, resumed ones too, the upgrade, probes, plain routes,
          votes, cancels and `DELETE /acp`.
        basis: spec
        cites: {proposal: "2.5"}
        citedFor: rest
        observed: Every route but `/health` needs it
        note: The proposal says where the token goes only for REST, and ACP's RFD leaves authentication open.
      2:
        text: When the daemon refuses a call's token, the caller gets a 401 or an error.
        breach: A call whose token is refused hangs or gets the wrong status
        fix: >-
          When the upgrade, a POST or the stream for replies gets a 401, give the waiting callers that 401 unchanged, or
          an error.
        harm: hang
        basis: spec
        cites: {proposal: "2.1"}
        citedFor: fetch
      3:
        text: No other origin ever receives the token.
        breach: The token leaks to another origin
        fix: >-
          Add `Authorization` only when the URL has the daemon's scheme, host and port, and drop it when a redirect
          leads elsewhere.
        harm: data
        basis: advice
        source: https://github.com/websockets/ws/pull/2013
        note: Otherwise the token is leaked. RFC 9110 15.4 only recommends dropping it on a redirect.
      4:
        text: A call SHOULD work however its caller spells the header `Authorization`.
        breach: A call fails when its caller sets `Authorization` in another case
        fix: Merge header names without regard to letter case, so that each request has exactly one `Authorization`.
        reliesOn: auth.1
        level: should
        basis: advice
        note: A transport that adds its own `Authorization` beside the caller's sends two, and is refused.
      5:
        text: When the daemon refuses a subscription's token, the subscription SHOULD give an error.
        breach: A subscription whose token is refused gives no error
        fix: >-
          Fail the subscription when its stream, the upgrade or `initialize` gets a 401; neither wait on nor end it
          cleanly.
        reliesOn: [auth.2, subscribe-errors.1]
        harm: hang
        level: should
        basis: advice
        note: The proposal doesn't say how a subscription is refused.
