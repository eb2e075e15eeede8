clauses:
  - id: same-story
    from: qwen
    rules:
      1:
        text: Clients on different wires get a session's events in the same order, with the same data.
        basis: advice
        note: >-
          The design of ACP over HTTP has parity with REST as its goal, but translates only a few events. Where the
          wires differ, a client on one has lost an event, or got a changed one.
      2:
        text: Clients on different wires SHOULD be asked for the same permission, with the same options.
        level: should
        basis: advice
        note: >-
          The user guide says that every client sees the request, but not in what form. Whoever answers first decides
          for all, so all need the same question.
      3:
        text: An event SHOULD have the same id on `rest` and `acp-http`.
        level: should
        basis: draft
        cites: {qwen/resume-design: Wire decision}
