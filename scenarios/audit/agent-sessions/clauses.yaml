clauses:
  - id: agent-sessions
    from: acp
    rules:
      1:
        text: Each `session/new` gives a new `sessionId`.
        breach: A new ACP session doesn't get an id of its own
        fix: Make a new session for every `session/new`, and return a `sessionId` that no other session has.
        harm: data
        basis: spec
        cites: {acp/session-setup: Creating a Session}
      2:
        text: The results of `session/new`, `session/load` and `session/resume` fit ACP's schema.
        breach: The result for a new, loaded or resumed session breaks ACP's schema
        fix: >-
          Check the results of `session/new`, `session/load` and `session/resume` against ACP's schema, which wants a
          `name` beside each mode's `id`.
        basis: spec
        cites: {acp/schema: "NewSessionResponse, LoadSessionResponse, ResumeSessionResponse, SessionMode"}
        note: >-
          The schema requires a `name` beside each mode's `id`, and lets a reader skip a mode that lacks one.
      3:
        text: "`session/load` replays the user's and the agent's messages as `session/update`."
        breach: A loaded session's conversation isn't fully replayed in ACP's form
        fix: >-
          On `session/load`, send the history as `session/update` notifications: the user's `user_message_chunk` as well
          as your `agent_message_chunk`.
        harm: data
        basis: spec
        cites: {acp/session-setup: Loading a Session, acp/schema: SessionNotification}
      4:
        text: "`session/load` is answered only after its replay."
        breach: The answer to `session/load` comes before the conversation's replay
        fix: Send all of the history while you handle `session/load`, and send the response only after the last update.
        harm: data
        basis: spec
        cites: {acp/session-setup: Loading a Session}
        note: >-
          The response is a client's only sign that the history is complete. This is checked on WebSocket alone, where
          both come in one order.
      5:
        text: A session that was loaded or resumed takes prompts.
        breach: A prompt to a loaded or resumed session fails
        fix: >-
          On `session/load` and `session/resume`, make the session live for the new connection, so that its prompts run
          and end with a `stopReason`.
        basis: spec
        cites: {acp/session-setup: "Loading a Session, Resuming a Session"}
      6:
        text: "If it is advertised, `session/resume` replays nothing before it is answered."
        breach: Resuming a session replays its old messages
        fix: Restore the session without sending its history on `session/resume`, and replay only on `session/load`.
        harm: data
        basis: spec
        cites: {acp/session-setup: Resuming a Session}
      7:
        text: "If it is advertised, `session/close` ends the session's turn as `session/cancel` does."
        breach: Closing an ACP session doesn't end its running turn as cancelled
        fix: >-
          On `session/close`, stop the turn as `session/cancel` does, and answer its prompt with the stop reason
          `cancelled`, not with an error.
        basis: spec
        cites: {acp/session-setup: Closing a Session, acp/prompt-turn: Cancellation}
      8:
        text: After `session/close`, the session SHOULD take no prompt.
        breach: Closing an ACP session fails, or leaves it open to prompts
        fix: >-
          On `session/close`, free the session and answer with a valid result, then refuse any later prompt to it with
          an error.
        level: should
        basis: advice
        note: ACP has the agent free a closed session's resources, and doesn't say what a later prompt gets.
      9:
        text: "If it is advertised, `session/list` needs no parameters, and its result fits ACP's schema."
        breach: A `session/list` without parameters gives no valid list
        fix: >-
          Treat every parameter of `session/list` as optional, and return `sessions` as ACP's schema has it, each with a
          `sessionId` and a `cwd`.
        basis: spec
        cites: {acp/session-list: Listing Sessions, acp/schema: ListSessionsResponse}
        note: Only an agent that advertises `sessionCapabilities.list` is held to this.
      10:
        text: "If it is advertised, `session/list` gives an empty list for a `cwd` without sessions."
        breach: A folder without sessions gets no empty list from `session/list`
        fix: "Filter `session/list` by its `cwd`, and return `sessions: []`, not an error, when nothing matches."
        basis: spec
        cites: {acp/session-list: Listing Sessions}
        note: Only an agent that advertises `sessionCapabilities.list` is held to this.
