clauses:
  - id: turn-cancel
    from: qwen
    rules:
      1:
        text: A cancel on REST gives 204, and ends the running turn with the reason `cancelled`, whoever prompted.
        breach: A REST cancel doesn't give 204 and end the turn as cancelled
        fix: >-
          Answer `POST /session/:id/cancel` with 204, abort the turn whoever started it, and send `turn_complete` with
          `stopReason: cancelled`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/cancel, POST /session/:id/prompt"}
        citedFor: rest
      2:
        text: >-
          A cancel SHOULD be announced by `prompt_cancelled`, with the cancelling client as its `originatorClientId`.
        breach: The `prompt_cancelled` event is missing, or doesn't say who cancelled
        fix: >-
          On a cancel, send `prompt_cancelled` with the request's `X-Qwen-Client-Id` as the event's
          `originatorClientId`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Turn lifecycle}
