clauses:
  - id: same-story
    from: qwen
    rules:
      1:
        text: Clients on different wires get a session's events in the same order, with the same data.
        breach: A session's events differ from one transport to another
        fix: >-
          Feed REST, ACP over HTTP and WebSocket from one sequence of events, and forward every type, in order, with its
          data unchanged.
        harm: data
        basis: advice
        note: >-
          The design of ACP over HTTP has parity with REST as its goal, but translates only a few events. Where the
          wires differ, a client on one has lost an event, or got a changed one.
      2:
        text: Clients on different wires SHOULD be asked for the same permission, with the same options.
        breach: A permission request differs from one transport to another
        fix: >-
          Send the same `toolCall` and the same `options` in a permission request to every client, whatever its
          transport.
        harm: data
        level: should
        basis: advice
        note: >-
          The user guide says that every client sees the request, but not in what form. Whoever answers first decides
          for all, so all need the same question.
      3:
        text: An event SHOULD have the same id on `rest` and `acp-http`.
        breach: An event has different ids on REST and on ACP over HTTP
        fix: Use the session's own event id as the SSE `id:` on both transports, and keep no separate count for ACP.
        harm: data
        level: should
        basis: draft
        cites: {qwen/resume-design: Wire decision}
