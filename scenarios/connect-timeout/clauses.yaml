clauses:
  - id: connect-timeout
    from: qwen
    rules:
      1:
        text: "`connectTimeoutMs` limits the time to connect, which includes the WebSocket upgrade."
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "`connectTimeoutMs` has no effect on a stream that is open."
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A stream that is slow to open SHOULD be waited for until `connectTimeoutMs`, and without one for at least 35 s.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/modelcontextprotocol/python-sdk/pull/956
