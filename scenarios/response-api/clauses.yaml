clauses:
  - id: response-api
    from: qwen
    rules:
      1:
        text: A response's headers answer to any letter case.
        basis: spec
        cites: {proposal: "2.1, 2.5", rfc9110: "5.1"}
        citedFor: rest
        note: On ACP the case reads `content-type`, which the proposal doesn't demand there.
      2:
        text: A JSON body is labelled so in `content-type`.
        basis: spec
        cites: {proposal: "2.5"}
        citedFor: rest
        observed: REST labels its JSON
        note: On ACP the transport makes the response, and the proposal names no header for it.
      3:
        text: The text of a body arrives intact.
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: Discarding a body without reading it does no harm.
        basis: spec
        cites: {proposal: "2.1"}
