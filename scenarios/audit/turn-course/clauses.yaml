clauses:
  - id: turn-course
    from: qwen
    rules:
      1:
        text: A prompt on REST is answered before its turn ends, with 202, a `promptId` and a `lastEventId`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt", qwen/openapi: PromptAccepted}
      2:
        text: A stream that resumes from a prompt's receipt has the whole turn, whose end has the receipt's `promptId`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
      3:
        text: A turn that succeeds SHOULD end with one `turn_complete`, which has the session's id and a `stopReason`.
        level: should
        basis: draft
        cites: {qwen/protocol: "POST /session/:id/prompt", qwen/event-schema: Turn lifecycle}
        citedFor: rest
        note: The reference has the event, and only the event schema has the session's id in it.
      4:
        text: A turn that fails SHOULD end with one `turn_error`, which has a `message`, and with no `turn_complete`.
        level: should
        basis: draft
        cites: {qwen/protocol: "POST /session/:id/prompt", qwen/event-schema: Turn lifecycle}
        citedFor: rest
        note: The reference has the event, and only the event schema has the session's id in it.
      5:
        text: A turn that nobody cancelled SHOULD NOT be announced by `prompt_cancelled`.
        level: should
        basis: advice
        note: >-
          The event schema names two causes of this event, but rules out no other. The daemon sends it on purpose, with
          the reason `forward_failed`, and a client that doesn't know that reason shows a failure as a cancel.
      6:
        text: A turn's permission request SHOULD have the prompting client's id as its `originatorClientId`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Permissions}
