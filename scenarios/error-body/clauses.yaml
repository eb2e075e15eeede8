clauses:
  - id: error-body
    from: qwen
    rules:
      1:
        text: Error bodies are flat, like REST's, with the message in `error`.
        source: Proposal 2.1
      2:
        text: Next to the message is every field that the wire carried (`code`, `requestId`, `errorKind`).
        source: Proposal 2.1
      3:
        text: A REST body that is not JSON is passed on untouched.
        source: Proposal 2.5
        observed: An unknown route is answered in HTML
