clauses:
  - id: request-fidelity
    from: qwen
    rules:
      1:
        text: >-
          The daemon gets the intended operation, exactly once, over the wire that `type` names, with all path, query
          and body values.
        source: Proposal 2.6
      2:
        text: On ACP, routes that have no ACP method, such as `/health`, SHOULD work, and may use plain HTTP.
        level: should
        observed: No method stands for `/health` or `/capabilities`
      3:
        text: A path prefix in the base URL SHOULD be honoured.
        level: should
        source: https://github.com/modelcontextprotocol/go-sdk/issues/687
      4:
        text: A trailing slash in the base URL SHOULD do no harm.
        level: should
        source: Proposal 2.5
      5:
        text: On REST, the caller's `X-Qwen-Client-Id` SHOULD reach the daemon.
        level: should
        source: Proposal 2.5
        observed: It tells a session's clients apart by this header
