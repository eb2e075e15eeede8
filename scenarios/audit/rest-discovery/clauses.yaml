clauses:
  - id: rest-discovery
    from: qwen
    rules:
      1:
        text: '`GET /health` gives 200, with the JSON `{"status": "ok"}`.'
        basis: spec
        cites: {qwen/protocol: GET /health}
      2:
        text: With `deep=1`, `deep=true` or a bare `deep`, `GET /health` also counts sessions, prompts and permissions.
        basis: spec
        cites: {qwen/protocol: GET /health}
      3:
        text: '`GET /capabilities` has `v: 1`, a `mode`, and the lists `features` and `modelServices`.'
        basis: spec
        cites: {qwen/openapi: Capabilities}
      4:
        text: The `current` protocol version is one of those that are `supported`.
        basis: spec
        cites: {qwen/protocol: GET /capabilities}
      5:
        text: '`workspaceCwd` is an absolute path, and that of the primary entry in `workspaces`.'
        basis: spec
        cites: {qwen/protocol: GET /capabilities}
      6:
        text: '`transports` SHOULD name each wire that the daemon serves, with or without `+sse`.'
        level: should
        basis: advice
        note: >-
          The OpenAPI file has the field, but doesn't say which names it holds, or that it is complete. A client that
          chooses its wire from this list never tries one that is missing.
      7:
        text: A request that offers HTTP/2 by `Upgrade` SHOULD be answered in HTTP/1.1, if the offer isn't taken.
        level: should
        basis: advice
        note: >-
          RFC 9110 lets a server ignore the offer (section 7.8), and doesn't say that it must then answer. Java's own
          HTTP client makes this offer by default.
