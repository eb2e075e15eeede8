clauses:
  - id: turn-course
    from: qwen
    rules:
      1:
        text: A prompt on REST is answered before its turn ends, with 202, a `promptId` and a `lastEventId`.
        breach: A REST prompt gets no early 202 with `promptId` and `lastEventId`
        fix: >-
          Answer a prompt as soon as it is accepted, with 202, a string `promptId` and an integer `lastEventId`, and run
          the turn afterwards.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt", qwen/openapi: PromptAccepted}
      2:
        text: A stream that resumes from a prompt's receipt has the whole turn, whose end has the receipt's `promptId`.
        breach: Resuming from a prompt's `lastEventId` doesn't give its whole turn
        fix: >-
          Read `lastEventId` before the turn publishes its first event, and put the same `promptId` in the 202 and in
          the event that ends the turn.
        harm: data
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
      3:
        text: A turn that succeeds ends with `turn_complete`, which has a `stopReason`.
        breach: A turn's `turn_complete` is missing, or has no `stopReason`
        fix: End each successful turn with `turn_complete`, and put the agent's `stopReason` in its `data`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
        citedFor: rest
      4:
        text: The `turn_error` of a turn that fails has a `message`.
        breach: A failed turn's `turn_error` has no `message`
        fix: Put the cause in the `message` of the event's `data`, even if it has a `code` too.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
        citedFor: rest
      5:
        text: A turn that nobody cancelled SHOULD NOT be announced by `prompt_cancelled`.
        breach: A failed turn is also announced as cancelled
        fix: Send `prompt_cancelled` only when someone cancels, and report a failure by `turn_error` alone.
        level: should
        basis: advice
        note: >-
          The event schema names two causes of this event, but rules out no other. The daemon sends it on purpose, with
          the reason `forward_failed`, and a client that doesn't know that reason shows a failure as a cancel.
      6:
        text: A turn's permission request SHOULD have the prompting client's id as its `originatorClientId`.
        breach: A permission request doesn't name the client that prompted
        fix: >-
          Keep a prompt's `X-Qwen-Client-Id` with its turn, and set it as `originatorClientId` on that turn's
          `permission_request` events.
        level: should
        basis: draft
        cites: {qwen/event-schema: Permissions}
      7:
        text: A turn SHOULD end with just one `turn_complete` or `turn_error`, which has the session's id.
        breach: A turn ends twice, or its end doesn't name the session
        fix: Send one `turn_complete` or one `turn_error` for each turn, never both, with `sessionId` in its `data`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Turn lifecycle}
        citedFor: rest
