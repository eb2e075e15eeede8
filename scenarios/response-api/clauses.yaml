clauses:
  - id: response-api
    from: qwen
    rules:
      1:
        text: A response's headers answer to any letter case.
        breach: A response header is missing, or is found in only one letter case
        fix: >-
          Keep all of the daemon's headers, set `content-type` on responses that you build, and look names up without
          regard to case.
        reliesOn: response-api.2
        basis: spec
        cites: {proposal: "2.1, 2.5", rfc9110: "5.1"}
        citedFor: rest
        note: On ACP the case reads `content-type`, which the proposal doesn't demand there.
      2:
        text: A JSON body is labelled so in `content-type`.
        breach: A JSON response isn't labelled as JSON
        fix: "Give every response with a JSON body `content-type: application/json`, errors too."
        basis: spec
        cites: {proposal: "2.5"}
        citedFor: rest
        observed: REST labels its JSON
        note: On ACP the transport makes the response, and the proposal names no header for it.
      3:
        text: The text of a body arrives intact.
        breach: A response's body is changed
        fix: Decode the body as UTF-8 and pass it on as it is, with its nulls, empty values and line ends.
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: Discarding a body without reading it does no harm.
        breach: A response whose body isn't read spoils a later call
        fix: Give each call a fresh response with a body of its own, and carry nothing over from an unread or empty one.
        basis: spec
        cites: {proposal: "2.1"}
