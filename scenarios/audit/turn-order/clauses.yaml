clauses:
  - id: turn-order
    from: acp
    rules:
      1:
        text: The content and tool calls of a turn that finishes or fails SHOULD come before its answer.
        breach: A turn sends updates after its prompt is answered
        fix: >-
          Wait until all of a turn's text and tool call updates are written, also when it fails, and only then answer
          `session/prompt`.
        harm: data
        level: should
        edition: 3
        basis: advice
        source: https://github.com/anomalyco/opencode/issues/18672
        note: A client takes the answer for the turn's end. ACP demands this order only of a turn that is cancelled.
      2:
        text: On REST, a turn's content and tool calls SHOULD come before the event that ends it.
        breach: A turn sends updates after its `turn_complete` or `turn_error`
        fix: Publish all of a turn's text and tool call updates before the event that ends it, through the same queue.
        harm: data
        level: should
        edition: 3
        from: qwen
        basis: advice
        note: A client stops reading the turn at `turn_complete` or `turn_error`.
