clauses:
  - id: auth
    from: acp
    rules:
      1:
        text: Every request, stream and upgrade carries the token.
        basis: spec
        cites: {proposal: "2.5"}
        citedFor: rest
        observed: Every route but `/health` needs it
        note: The proposal says where the token goes only for REST, and ACP's RFD leaves authentication open.
      2:
        text: When the daemon refuses a call's token, the caller gets a 401 or an error.
        basis: spec
        cites: {proposal: "2.1"}
        citedFor: fetch
      3:
        text: No other origin ever receives the token.
        basis: advice
        source: https://github.com/websockets/ws/pull/2013
        note: Otherwise the token is leaked. RFC 9110 15.4 only recommends dropping it on a redirect.
      4:
        text: A call SHOULD work however its caller spells the header `Authorization`.
        level: should
        basis: advice
        note: A transport that adds its own `Authorization` beside the caller's sends two, and is refused.
      5:
        text: When the daemon refuses a subscription's token, the subscription SHOULD give an error.
        level: should
        basis: advice
        note: The proposal doesn't say how a subscription is refused.
