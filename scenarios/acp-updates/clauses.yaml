clauses:
  - id: acp-updates
    from: acp
    rules:
      1:
        text: A typed client calls back with each kind of update, and with all that ACP defines in it.
        breach: An update, or a part of it, doesn't reach the callback
        fix: >-
          Pass on every kind of `session/update`, not only chunks, with `sessionUpdate` and all its other fields, even
          when its text is empty.
        harm: data
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. An update or a field that is dropped is lost without a
          sign.
      2:
        text: The updates that come before a reply SHOULD reach the callback before the call returns.
        breach: A call returns before its earlier updates reach the callback
        fix: >-
          Handle updates and replies in the order of arrival: finish the callbacks for earlier updates before you
          complete the call.
        harm: data
        level: should
        edition: 2
        basis: advice
        note: >-
          Otherwise the caller takes a turn, or a history, for complete too early. ACP orders only the messages on the
          wire.
      3:
        text: Updates of a tool call that come after a cancel SHOULD still reach the callback.
        breach: Updates that follow a cancel are lost
        fix: Keep calling back with the session's updates after you send `session/cancel`.
        reliesOn: acp-updates.1
        harm: data
        level: should
        edition: 2
        basis: spec
        cites: {acp/prompt-turn: Cancellation}
      4:
        text: An update that a typed client can't read SHOULD end nothing.
        breach: An unreadable update stops later updates or calls
        fix: Catch the failure to decode an update of unknown kind or shape, skip that one update, and read on.
        level: should
        edition: 2
        basis: advice
        note: A newer agent may send kinds of update that an older client doesn't know.
      5:
        text: A field that a typed client doesn't know SHOULD NOT cost the update that holds it.
        breach: An update with an unknown field is lost
        fix: Make the decoder of updates accept unknown fields, at every depth.
        harm: data
        level: should
        edition: 2
        basis: advice
        note: A newer agent may send fields that an older client doesn't know.
      6:
        text: An update SHOULD reach the callback even if it comes before its session is announced, or after its turn.
        breach: An update that comes outside a turn is lost
        fix: >-
          Deliver or buffer updates for a session whose `session/new` isn't answered yet, and keep delivering them after
          a prompt's reply.
        harm: data
        level: should
        edition: 3
        basis: advice
        source: https://github.com/anomalyco/opencode/issues/18672
        note: ACP forbids neither order, and a typed client meets other agents than qwen's.
