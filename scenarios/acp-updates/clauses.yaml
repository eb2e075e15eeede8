clauses:
  - id: acp-updates
    from: acp
    rules:
      1:
        text: A typed client calls back with each kind of update, and with all that ACP defines in it.
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. An update or a field that is dropped is lost without a
          sign.
      2:
        text: The updates that come before a reply SHOULD reach the callback before the call returns.
        level: should
        edition: 2
        basis: advice
        note: >-
          Otherwise the caller takes a turn, or a history, for complete too early. ACP orders only the messages on the
          wire.
      3:
        text: Updates of a tool call that come after a cancel SHOULD still reach the callback.
        level: should
        edition: 2
        basis: spec
        cites: {acp/prompt-turn: Cancellation}
      4:
        text: An update that a typed client can't read SHOULD end nothing.
        level: should
        edition: 2
        basis: advice
        note: A newer agent may send kinds of update that an older client doesn't know.
      5:
        text: A field that a typed client doesn't know SHOULD NOT cost the update that holds it.
        level: should
        edition: 2
        basis: advice
        note: A newer agent may send fields that an older client doesn't know.
      6:
        text: An update SHOULD reach the callback even if it comes before its session is announced, or after its turn.
        level: should
        edition: 3
        basis: advice
        source: https://github.com/anomalyco/opencode/issues/18672
        note: ACP forbids neither order, and a typed client meets other agents than qwen's.
