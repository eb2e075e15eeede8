clauses:
  - id: request-fidelity
    from: qwen
    rules:
      1:
        text: >-
          The daemon gets the intended operation, exactly once, over the wire that `type` names, with all path, query
          and body values.
        breach: A request reaches the daemon changed, twice, another way or not at all
        fix: >-
          Send each call once, uncached, as its own method on the transport's protocol, with its whole body and each
          path and query value decoded once and typed.
        harm: data
        basis: spec
        cites: {proposal: "1.3, 2.2, 2.5, 2.6"}
      2:
        text: On ACP, routes that have no ACP method, such as `/health`, SHOULD work, and may use plain HTTP.
        breach: A route that has no ACP method, such as `/health`, fails
        fix: Send a request that maps to no ACP method as plain HTTP to the same daemon.
        level: should
        basis: advice
        observed: No method stands for `/health` or `/capabilities`
      3:
        text: A path prefix in the base URL SHOULD be honoured.
        breach: A path prefix in the base URL is lost or mangled
        fix: >-
          Append every path, `/acp` and event streams too, to the base URL's own path, with exactly one slash between
          them.
        level: should
        basis: advice
        source: https://github.com/modelcontextprotocol/go-sdk/issues/687
      4:
        text: A trailing slash in the base URL SHOULD do no harm.
        breach: A trailing slash in the base URL breaks requests
        fix: Strip trailing slashes from the base URL before you append a path.
        level: should
        basis: advice
        note: Users write a base URL in both ways. The proposal doesn't say how a path is joined to it.
      5:
        text: On REST, the caller's `X-Qwen-Client-Id` reaches the daemon.
        breach: The caller's `X-Qwen-Client-Id` doesn't reach the daemon
        fix: Merge the caller's headers into each REST request; don't replace them with your own.
        basis: spec
        cites: {proposal: "2.5"}
        observed: It tells a session's clients apart by this header
      6:
        text: The session in a call's path outranks a `sessionId` in its body.
        breach: A `sessionId` in the body sends a call to the wrong session
        fix: Set `sessionId` from the path after you copy the body into the params, so that the path wins.
        harm: data
        basis: advice
        note: Otherwise the call's session is changed without a sign. The example in the proposal's 2.6 lets the body win.
