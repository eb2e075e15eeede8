clauses:
  - id: rest-errors
    from: qwen
    rules:
      1:
        text: A route that names an unknown session gives 404, with the code `session_not_found` and that `sessionId`.
        breach: An unknown session doesn't get the documented 404 error
        fix: >-
          On every `/session/:id` route, answer an unknown id with 404, an `error`, `code: session_not_found` and that
          `sessionId`.
        basis: spec
        cites: {qwen/protocol: Common error shape}
      2:
        text: A refusal is JSON, and says that it is.
        breach: An error response isn't a JSON object labelled as JSON
        fix: "Send every refusal as a JSON object, with `Content-Type: application/json`."
        basis: spec
        cites: {qwen/openapi: "getSessionContext, statWorkspacePath, Error"}
      3:
        text: Malformed JSON gives 400, with the error "Invalid JSON in request body".
        breach: A body of malformed JSON doesn't get the documented 400 error
        fix: >-
          Catch the JSON parser's errors, trailing text too, and answer 400 with the `error` "Invalid JSON in request
          body".
        basis: spec
        cites: {qwen/protocol: Common error shape}
      4:
        text: A body in a charset or an encoding that the daemon can't read SHOULD give a 4xx, as the client's error.
        breach: A body in an unreadable charset or encoding doesn't get a 4xx
        fix: >-
          Catch errors from decoding a body, and answer 415 for an unknown charset or encoding and 400 for broken gzip,
          not 500.
        level: should
        basis: advice
        note: >-
          RFC 9110 offers 415 for this (sections 8.4 and 15.5.16), but doesn't demand it. A 5xx blames the daemon, and
          invites a retry that can't succeed.
      5:
        text: A route that the daemon lacks SHOULD give 404.
        breach: An unknown route doesn't give 404
        fix: Answer 404 to an API path that you don't serve, and don't let a catch-all such as the web page take it.
        level: should
        basis: advice
        note: >-
          The reference says so only of certain routes, which older daemons lack. Clients take a 404 to mean that a
          feature is missing.
      6:
        text: A `prompt` that isn't a list of one or more objects gives 400.
        breach: A missing, empty or malformed `prompt` doesn't give 400
        fix: Check that `prompt` is a list of one or more objects before you accept it, and answer 400 if not.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
      7:
        text: An unknown `eventDetailMode` gives 400 `invalid_event_detail_mode`, or -32602 on ACP.
        breach: An unknown `eventDetailMode` doesn't get its documented error
        fix: >-
          Check `eventDetailMode` before the turn starts, and refuse an unknown one with 400
          `invalid_event_detail_mode`, or with -32602 on ACP.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/prompt"}
        note: The section names both codes, and says that the second is for `session/prompt` on `/acp`.
