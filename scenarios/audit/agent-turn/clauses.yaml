clauses:
  - id: agent-turn
    from: acp
    rules:
      1:
        text: A prompt is answered with one of ACP's stop reasons.
        breach: A prompt isn't answered with one of ACP's stop reasons
        fix: >-
          Answer `session/prompt` with a `stopReason` of `end_turn`, `max_tokens`, `max_turn_requests`, `refusal` or
          `cancelled`.
        basis: spec
        cites: {acp/prompt-turn: "Check for Completion, Stop Reasons", acp/schema: PromptResponse}
      2:
        text: Each `session/update` is a notification that names its session and fits ACP's schema.
        breach: The agent sends a malformed `session/update`
        fix: >-
          Send each update as a notification with no `id`, with its `sessionId`, and with the fields that ACP's schema
          wants, such as a chunk's `content`.
        basis: spec
        cites: {acp/prompt-turn: Agent Reports Output, acp/schema: SessionNotification}
      3:
        text: A prompt may hold a resource link.
        breach: A prompt with a resource link fails
        fix: Accept `resource_link` blocks in every prompt, as you do `text` blocks, since they need no capability.
        basis: spec
        cites: {acp/initialization: Prompt capabilities}
      4:
        text: A turn that is cancelled is answered with the stop reason `cancelled`, and not with an error.
        breach: A cancelled prompt isn't answered with the stop reason `cancelled`
        fix: >-
          On `session/cancel`, stop the turn, catch the abort, and answer the prompt with `stopReason: cancelled`, not
          with an error or `end_turn`.
        basis: spec
        cites: {acp/prompt-turn: Cancellation}
      5:
        text: A cancelled turn's content and tool calls come before its answer.
        breach: A cancelled turn sends updates after its prompt is answered
        fix: >-
          After a cancel, flush or drop the turn's pending text and tool call updates, and only then answer the prompt.
        harm: data
        basis: spec
        cites: {acp/prompt-turn: Cancellation}
      6:
        text: After a cancelled turn, the session takes another prompt, which isn't cancelled.
        breach: The prompt after a cancelled turn is cancelled too, or fails
        fix: Keep the cancel flag or abort signal with one turn, and start each new prompt with a fresh one.
        harm: data
        basis: spec
        cites: {acp/prompt-turn: "Cancellation, Stop Reasons"}
