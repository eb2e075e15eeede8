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
        text: A turn that succeeds SHOULD end with one `turn_complete`, which has the session's id and a `stopReason`.
        breach: A turn's `turn_complete` is missing, repeated or malformed
        fix: End each successful turn with exactly one `turn_complete`, with `sessionId` and `stopReason` in its `data`.
        level: should
        basis: draft
        cites: {qwen/protocol: "POST /session/:id/prompt", qwen/event-schema: Turn lifecycle}
        citedFor: rest
        note: The reference has the event, and only the event schema has the session's id in it.
      4:
        text: A turn that fails SHOULD end with one `turn_error`, which has a `message`, and with no `turn_complete`.
        breach: A failed turn doesn't end with exactly one valid `turn_error`
        fix: >-
          End a failed turn with one `turn_error` that has `sessionId` and `message` in its `data`, and send no
          `turn_complete` for it.
        level: should
        basis: draft
        cites: {qwen/protocol: "POST /session/:id/prompt", qwen/event-schema: Turn lifecycle}
        citedFor: rest
        note: The reference has the event, and only the event schema has the session's id in it.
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
