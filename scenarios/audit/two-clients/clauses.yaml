clauses:
  - id: two-clients
    from: acp
    rules:
      1:
        text: Two connections that use the same request id at once each get their own response, and no other.
        edition: 3
        basis: advice
        note: >-
          Each client chooses its ids by itself, and most count from 0 or 1. Otherwise one's response is lost, or is shown
          to the other.
      2:
        text: Two connections that ask for a session in the same words get two sessions.
        edition: 3
        basis: spec
        cites: {acp/session-setup: Creating a Session}
      3:
        text: Two sessions SHOULD be able to have the same name, and both keep it.
        level: should
        edition: 3
        from: qwen
        basis: advice
        note: A client chooses a name without knowing those of the others.
      4:
        text: A client SHOULD keep its session when another asks for a session with the same id.
        level: should
        edition: 3
        from: qwen
        basis: advice
        note: The second client is refused, and undoing its attempt must not close the first one's session.
