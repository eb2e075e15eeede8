clauses:
  - id: agent-sessions
    from: acp
    rules:
      1:
        text: Each `session/new` gives a new `sessionId`.
        basis: spec
        cites: {acp/session-setup: Creating a Session}
      2:
        text: The results of `session/new`, `session/load` and `session/resume` fit ACP's schema.
        basis: spec
        cites: {acp/schema: "NewSessionResponse, LoadSessionResponse, ResumeSessionResponse, SessionMode"}
        note: >-
          The schema requires a `name` beside each mode's `id`, and lets a reader skip a mode that lacks one.
      3:
        text: "`session/load` replays the user's and the agent's messages as `session/update`."
        basis: spec
        cites: {acp/session-setup: Loading a Session, acp/schema: SessionNotification}
      4:
        text: "`session/load` is answered only after its replay."
        basis: spec
        cites: {acp/session-setup: Loading a Session}
        note: >-
          The response is a client's only sign that the history is complete. This is checked on WebSocket alone, where
          both come in one order.
      5:
        text: A session that was loaded or resumed takes prompts.
        basis: spec
        cites: {acp/session-setup: "Loading a Session, Resuming a Session"}
      6:
        text: "`session/resume` replays nothing before it is answered."
        basis: spec
        cites: {acp/session-setup: Resuming a Session}
      7:
        text: "`session/close` ends the session's turn as `session/cancel` does."
        basis: spec
        cites: {acp/session-setup: Closing a Session, acp/prompt-turn: Cancellation}
      8:
        text: After `session/close`, the session SHOULD take no prompt.
        level: should
        basis: advice
        note: ACP has the agent free a closed session's resources, and doesn't say what a later prompt gets.
      9:
        text: "`session/list` needs no parameters, and its result fits ACP's schema."
        basis: spec
        cites: {acp/session-list: Listing Sessions, acp/schema: ListSessionsResponse}
        note: Only an agent that advertises `sessionCapabilities.list` is held to this.
      10:
        text: "`session/list` gives an empty list for a `cwd` without sessions."
        basis: spec
        cites: {acp/session-list: Listing Sessions}
        note: Only an agent that advertises `sessionCapabilities.list` is held to this.
