clauses:
  - id: negotiate
    from: qwen
    feature: negotiate
    rules:
      1:
        text: Negotiation reads `transports` in `/capabilities`, and picks `acp-ws` if that is listed and works.
        breach: Negotiation doesn't pick `acp-ws` although it is offered and works
        fix: >-
          Rank the `transports` of `/capabilities` in your own order, `acp-ws`, `acp-http`, `rest`, whatever order the
          daemon lists them in.
        basis: spec
        cites: {proposal: "2.7"}
      2:
        text: >-
          When an upgrade or an initialize is refused, negotiation moves on: from `acp-ws` to `acp-http`, and then to
          `rest`.
        breach: Negotiation doesn't move on to the next transport after a refusal
        fix: >-
          Probe each advertised transport through `initialize`, and on a failure try the next: `acp-ws`, then
          `acp-http`, then `rest`.
        basis: spec
        cites: {proposal: "2.7"}
      3:
        text: Negotiation SHOULD understand the spellings `rest+sse` and `acp-http+sse`.
        breach: The wrong transport is picked for `rest+sse` or `acp-http+sse`
        fix: >-
          Read `rest+sse` as `rest` and `acp-http+sse` as `acp-http`, and pick the best of the transports that are
          listed, and of no others.
        level: should
        basis: advice
        note: The proposal has these spellings only in an example, and its steps say `acp-http`.
      4:
        text: Negotiation SHOULD understand the spellings `rest` and `acp-http`.
        breach: The wrong transport is picked for plain `rest` or `acp-http`
        fix: >-
          Accept the names `rest` and `acp-http` without `+sse`, and pick the best of the transports that are listed,
          and of no others.
        reliesOn: negotiate.3
        level: should
        basis: advice
        observed: It advertises `rest`
      5:
        text: When `/capabilities` fails, negotiation SHOULD pick `rest`.
        breach: Negotiation doesn't pick `rest` when `/capabilities` fails
        fix: Catch a failed or unreadable `/capabilities`, and return the REST transport.
        level: should
        basis: advice
        note: The proposal makes REST the last resort, and doesn't speak of this failure.
      6:
        text: A negotiated transport SHOULD work however late its first call comes.
        breach: A negotiated WebSocket fails when its first call comes late
        fix: >-
          Send `initialize` as part of the probe, or close the probe's socket; the daemon closes one that isn't
          initialized in 30 s.
        level: should
        edition: 2
        basis: advice
        observed: It closes a WebSocket that hasn't initialized in 30 s
      7:
        text: Negotiation SHOULD move on when an upgrade or an initialize stalls.
        breach: Negotiation doesn't get past a transport that stalls
        fix: >-
          Limit each probe, upgrade and `initialize` together, to `probeTimeoutMs` or a few seconds, and try the next
          transport when it passes.
        reliesOn: negotiate.2
        harm: hang
        level: should
        basis: advice
        note: The proposal sets no time limit for a probe.
      8:
        text: Negotiation SHOULD pick `rest` when `transports` is missing, or lists no ACP wire that it knows.
        breach: Negotiation doesn't pick `rest` when no known ACP transport is listed
        fix: >-
          Match names in `transports` exactly, not by prefix, try none that isn't listed, and pick `rest` if the list is
          missing, empty or unknown.
        reliesOn: negotiate.3
        level: should
        basis: advice
        note: The proposal's steps can also be read as trying `acp-http` whether or not it is listed.
