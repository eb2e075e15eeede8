clauses:
  - id: turn-cancel
    from: qwen
    rules:
      1:
        text: A cancel on REST gives 204, and ends the running turn with the reason `cancelled`, whoever prompted.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/cancel, POST /session/:id/prompt"}
        citedFor: rest
      2:
        text: >-
          A cancel SHOULD be announced by `prompt_cancelled`, with the cancelling client as its `originatorClientId`.
        level: should
        basis: draft
        cites: {qwen/event-schema: Turn lifecycle}
