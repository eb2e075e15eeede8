clauses:
  - id: agent-errors
    from: acp
    rules:
      1:
        text: A request about a session that doesn't exist SHOULD get -32002, with that `sessionId` in its `data`.
        breach: An unknown session doesn't get error -32002 with its id
        fix: >-
          When a request names a session that doesn't exist, answer with error -32002, and put that `sessionId` in the
          error's `data`.
        level: should
        basis: advice
        note: >-
          ACP's schema defines -32002 for a missing resource, but doesn't say that a session is one, or what `data`
          holds. With this code a client can tell a lost session from a mistake in its own request.
      2:
        text: Malformed parameters SHOULD get -32602.
        breach: Malformed parameters don't get error -32602
        fix: >-
          Validate parameters such as `cwd`, `cursor` and each prompt block before acting on them, and answer bad ones
          with -32602.
        level: should
        basis: advice
        note: >-
          JSON-RPC defines -32602 for invalid parameters, but leaves it to the server to say which are invalid. With
          this code a client knows that the fault is its own, and that trying again won't help.
      3:
        text: A method whose capability the agent doesn't advertise SHOULD get -32601.
        breach: A method that isn't advertised doesn't get error -32601
        fix: >-
          Advertise `list`, `resume` and `close` in `sessionCapabilities` if you serve them, and otherwise answer them
          with -32601.
        level: should
        basis: advice
        note: >-
          ACP forbids a client to call such a method, and doesn't say what the agent answers. An agent that does serve
          it is best mended by advertising it in `sessionCapabilities`, so that clients may use it.
