clauses:
  - id: permission-vote
    from: qwen
    rules:
      1:
        text: A request for permission is a `permission_request` event with `data.requestId`.
        basis: spec
        cites: {proposal: "2.1, 7"}
        observed: ACP sends it as a JSON-RPC request
      2:
        text: A vote gets to the daemon, in either ACP form, and answers 200.
        basis: spec
        cites: {proposal: "2.3, 7"}
      3:
        text: A vote that finds no open request answers 404, or the status that the wire carried (409).
        basis: spec
        cites: {proposal: "2.1, 2.3"}
        observed: ACP gives 409 after another client's vote
