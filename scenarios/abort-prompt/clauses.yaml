clauses:
  - id: abort-prompt
    from: qwen
    rules:
      1:
        text: An aborted prompt is rejected as aborted and cancelled on the wire, unless it has finished.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: On both ACP wires, that cancel is a single `session/cancel` for the prompt's session.
        basis: spec
        cites: {proposal: "2.1, 7"}
      3:
        text: On REST, that cancel is closing the request, and stopping the turn belongs to `client-prompt`.
        basis: spec
        cites: {proposal: "2.1"}
