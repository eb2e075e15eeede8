clauses:
  - id: negotiate
    from: qwen
    feature: negotiate
    rules:
      1:
        text: >-
          Negotiation reads `transports` in `/capabilities` and picks the best one that does work: `acp-ws` over
          `acp-http` over `rest`.
        source: Proposal 2.7
      2:
        text: Negotiation moves on when an upgrade or an initialize is refused or stalls, or when the field is missing.
        source: Proposal 2.7
      3:
        text: Negotiation understands the spellings `rest+sse` and `acp-http+sse`.
        source: Proposal 2.7
      4:
        text: Negotiation SHOULD understand the spellings `rest` and `acp-http`.
        level: should
        observed: It advertises `rest`
      5:
        text: When `/capabilities` fails, negotiation SHOULD pick `rest`.
        level: should
        source: Proposal 2.7
      6:
        text: A negotiated transport SHOULD work however late its first call comes.
        level: should
        edition: 2
        observed: It closes a WebSocket that hasn't initialized in 30 s
