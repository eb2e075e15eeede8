clauses:
  - id: negotiate
    from: qwen
    feature: negotiate
    rules:
      1:
        text: Negotiation reads `transports` in `/capabilities`, and picks `acp-ws` if that is listed and works.
        basis: spec
        cites: {proposal: "2.7"}
      2:
        text: >-
          When an upgrade or an initialize is refused, negotiation moves on: from `acp-ws` to `acp-http`, and then to
          `rest`.
        basis: spec
        cites: {proposal: "2.7"}
      3:
        text: Negotiation SHOULD understand the spellings `rest+sse` and `acp-http+sse`.
        level: should
        basis: advice
        note: The proposal has these spellings only in an example, and its steps say `acp-http`.
      4:
        text: Negotiation SHOULD understand the spellings `rest` and `acp-http`.
        level: should
        basis: advice
        observed: It advertises `rest`
      5:
        text: When `/capabilities` fails, negotiation SHOULD pick `rest`.
        level: should
        basis: advice
        note: The proposal makes REST the last resort, and doesn't speak of this failure.
      6:
        text: A negotiated transport SHOULD work however late its first call comes.
        level: should
        edition: 2
        basis: advice
        observed: It closes a WebSocket that hasn't initialized in 30 s
      7:
        text: Negotiation SHOULD move on when an upgrade or an initialize stalls.
        level: should
        basis: advice
        note: The proposal sets no time limit for a probe.
      8:
        text: Negotiation SHOULD pick `rest` when `transports` is missing, or lists no ACP wire that it knows.
        level: should
        basis: advice
        note: The proposal's steps can also be read as trying `acp-http` whether or not it is listed.
