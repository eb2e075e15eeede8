clauses:
  - id: agent-turn
    from: acp
    rules:
      1:
        text: A prompt is answered with one of ACP's stop reasons.
        basis: spec
        cites: {acp/prompt-turn: "Check for Completion, Stop Reasons", acp/schema: PromptResponse}
      2:
        text: Each `session/update` is a notification that names its session and fits ACP's schema.
        basis: spec
        cites: {acp/prompt-turn: Agent Reports Output, acp/schema: SessionNotification}
      3:
        text: A prompt may hold a resource link.
        basis: spec
        cites: {acp/initialization: Prompt capabilities}
      4:
        text: A turn that is cancelled is answered with the stop reason `cancelled`, and not with an error.
        basis: spec
        cites: {acp/prompt-turn: Cancellation}
      5:
        text: A cancelled turn's content and tool calls come before its answer.
        basis: spec
        cites: {acp/prompt-turn: Cancellation}
      6:
        text: After a cancelled turn, the session takes another prompt, which isn't cancelled.
        basis: spec
        cites: {acp/prompt-turn: "Cancellation, Stop Reasons"}
