clauses:
  - id: two-clients
    from: acp
    rules:
      1:
        text: Two connections that use the same request id at once each get their own response, and no other.
        breach: Responses go astray when two connections use the same request id
        fix: >-
          Track a pending request by its connection and its id together, and send the response only to that connection.
        harm: data
        edition: 3
        basis: advice
        note: >-
          Each client chooses its ids by itself, and most count from 0 or 1. Otherwise one's response is lost, or is shown
          to the other.
      2:
        text: Two connections that ask for a session in the same words get two sessions.
        breach: Identical `session/new` requests don't get separate sessions
        fix: Make a new session for every `session/new`, even if another connection sent the same id and parameters.
        harm: data
        edition: 3
        basis: spec
        cites: {acp/session-setup: Creating a Session}
      3:
        text: Two sessions SHOULD be able to have the same name, and both keep it.
        breach: Two sessions can't both keep the same name
        fix: Store `displayName` with each session, and don't use it as a key or require it to be unique.
        harm: data
        level: should
        edition: 3
        from: qwen
        basis: advice
        note: A client chooses a name without knowing those of the others.
      4:
        text: A client SHOULD keep its session when another asks for a session with the same id.
        breach: A session is lost when another client asks for the same id
        fix: >-
          When you refuse a session id that is in use, clean up only what that request made, and leave the existing
          session open.
        harm: data
        level: should
        edition: 3
        from: qwen
        basis: advice
        note: The second client is refused, and undoing its attempt must not close the first one's session.
