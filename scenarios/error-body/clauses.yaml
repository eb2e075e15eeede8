clauses:
  - id: error-body
    from: qwen
    rules:
      1:
        text: Error bodies are flat, like REST's, with the message in `error`.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: Next to the message is every field that the wire carried (`code`, `requestId`, `errorKind`).
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A REST body that is not JSON is passed on untouched.
        basis: spec
        cites: {proposal: "2.1, 2.5"}
        observed: An unknown route is answered in HTML
