clauses:
  - id: request-fidelity
    from: qwen
    rules:
      1:
        text: >-
          The daemon gets the intended operation, exactly once, over the wire that `type` names, with all path, query
          and body values.
        basis: spec
        cites: {proposal: "1.3, 2.2, 2.5, 2.6"}
      2:
        text: On ACP, routes that have no ACP method, such as `/health`, SHOULD work, and may use plain HTTP.
        level: should
        basis: advice
        observed: No method stands for `/health` or `/capabilities`
      3:
        text: A path prefix in the base URL SHOULD be honoured.
        level: should
        basis: advice
        source: https://github.com/modelcontextprotocol/go-sdk/issues/687
      4:
        text: A trailing slash in the base URL SHOULD do no harm.
        level: should
        basis: advice
        note: Users write a base URL in both ways. The proposal doesn't say how a path is joined to it.
      5:
        text: On REST, the caller's `X-Qwen-Client-Id` reaches the daemon.
        basis: spec
        cites: {proposal: "2.5"}
        observed: It tells a session's clients apart by this header
      6:
        text: The session in a call's path outranks a `sessionId` in its body.
        basis: advice
        note: Otherwise the call's session is changed without a sign. The example in the proposal's 2.6 lets the body win.
