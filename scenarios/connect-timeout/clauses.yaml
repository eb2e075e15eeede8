clauses:
  - id: connect-timeout
    from: qwen
    rules:
      1:
        text: "`connectTimeoutMs` limits the time to connect, which includes the WebSocket upgrade."
        breach: "`connectTimeoutMs` isn't applied correctly while connecting"
        fix: >-
          Run one timer of exactly `connectTimeoutMs` over the upgrade, `initialize` and the wait for the stream's
          headers, and give an error when it fires.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "`connectTimeoutMs` has no effect on a stream that is open."
        breach: "`connectTimeoutMs` ends a stream that is already open"
        fix: Stop the connect timer when the stream's headers arrive, not at its first event.
        reliesOn: connect-timeout.1
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A stream that is slow to open SHOULD be waited for until `connectTimeoutMs`, and without one for at least 35 s.
        breach: A stream that is slow to open is given up too early
        fix: >-
          Turn off the HTTP library's default limit, often 30 s, on opening a stream; wait for `connectTimeoutMs`, or
          without one for at least 35 s.
        level: should
        edition: 2
        basis: advice
        source: https://github.com/modelcontextprotocol/python-sdk/pull/956
