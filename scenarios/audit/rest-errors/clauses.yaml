clauses:
  - id: rest-errors
    from: qwen
    rules:
      1:
        text: A route that names an unknown session gives 404, with the code `session_not_found` and that `sessionId`.
        basis: spec
        cites: {qwen/protocol: Common error shape}
      2:
        text: A refusal is JSON, and says that it is.
        basis: spec
        cites: {qwen/openapi: "getSessionContext, statWorkspacePath, Error"}
      3:
        text: Malformed JSON gives 400, with the error "Invalid JSON in request body".
        basis: spec
        cites: {qwen/protocol: Common error shape}
      4:
        text: A body in a charset or an encoding that the daemon can't read SHOULD give a 4xx, as the client's error.
        level: should
        basis: advice
        note: >-
          RFC 9110 offers 415 for this (sections 8.4 and 15.5.16), but doesn't demand it. A 5xx blames the daemon, and
          invites a retry that can't succeed.
      5:
        text: A route that the daemon lacks SHOULD give 404.
        level: should
        basis: advice
        note: >-
          The reference says so only of certain routes, which older daemons lack. Clients take a 404 to mean that a
          feature is missing.
      6:
        text: A `prompt` that isn't a list of one or more objects gives 400.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
      7:
        text: An unknown `eventDetailMode` gives 400 `invalid_event_detail_mode`, or -32602 on ACP.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
        note: The section names both codes, and says that the second is for `session/prompt` on `/acp`.
