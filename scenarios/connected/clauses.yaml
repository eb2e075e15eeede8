clauses:
  - id: connected
    from: qwen
    rules:
      1:
        text: "`connected` is true after a call has succeeded."
        basis: spec
        cites: {proposal: "2.1, 4"}
      2:
        text: On ACP, `connected` is false after the connection dies.
        basis: spec
        cites: {proposal: "2.1, 2.8"}
      3:
        text: On ACP, `connected` is false after `dispose`.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: On REST, which has no state, `connected` is true up to `dispose`, and unspecified from then.
        basis: spec
        cites: {proposal: "2.5"}
      5:
        text: "`type` is the transport's name."
        basis: spec
        cites: {proposal: "2.1"}
