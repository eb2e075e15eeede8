clauses:
  - id: error-body
    from: qwen
    rules:
      1:
        text: Error bodies are flat, like REST's, with the message in `error`.
        breach: An error body doesn't have the daemon's message in `error`
        fix: >-
          Set the body's `error` to the JSON-RPC error's `message`, as a string, also when its `data` is missing, null
          or text.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: Next to the message is every field that the wire carried (`code`, `requestId`, `errorKind`).
        breach: An error body loses fields that the daemon sent
        fix: >-
          Copy every field of `error.data`, or of a refused POST's body, to the top level of the error body, beside
          `error`.
        reliesOn: error-body.1
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A REST body that is not JSON is passed on untouched.
        breach: An error body that isn't JSON is changed
        fix: Return a REST error's body byte for byte; don't parse it or wrap it in JSON.
        basis: spec
        cites: {proposal: "2.1, 2.5"}
        observed: An unknown route is answered in HTML
