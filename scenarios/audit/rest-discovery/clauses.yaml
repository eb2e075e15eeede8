clauses:
  - id: rest-discovery
    from: qwen
    rules:
      1:
        text: '`GET /health` gives 200, with the JSON `{"status": "ok"}`.'
        breach: The health check doesn't give 200 and the JSON status `ok`
        fix: 'Answer `GET /health` with 200, `Content-Type: application/json` and `{"status": "ok"}`.'
        basis: spec
        cites: {qwen/protocol: GET /health}
      2:
        text: With `deep=1`, `deep=true` or a bare `deep`, `GET /health` also counts sessions, prompts and permissions.
        breach: A deep health check lacks its counters or its status
        fix: >-
          For `deep=1`, `deep=true` and a bare `deep`, add the integers `sessions`, `activePrompts` and
          `pendingPermissions` beside `status: ok`.
        basis: spec
        cites: {qwen/protocol: GET /health}
      3:
        text: '`GET /capabilities` has `v: 1`, a `mode`, and the lists `features` and `modelServices`.'
        breach: The answer to `GET /capabilities` has a missing or malformed field
        fix: >-
          Answer 200 with `v: 1`, a string `mode`, and `features` and `modelServices` as lists of strings, even when
          empty.
        basis: spec
        cites: {qwen/openapi: Capabilities}
      4:
        text: The `current` protocol version is one of those that are `supported`.
        breach: The current protocol version isn't listed as supported
        fix: In `GET /capabilities`, include `protocolVersions.current` in `protocolVersions.supported`.
        basis: spec
        cites: {qwen/protocol: GET /capabilities}
      5:
        text: '`workspaceCwd` is an absolute path, and that of the primary entry in `workspaces`.'
        breach: The advertised workspace path is relative, or isn't the primary one
        fix: >-
          Make `workspaceCwd` absolute, and give the same `cwd` to the entry of `workspaces` that has `primary: true`,
          an `id` and `trusted`.
        basis: spec
        cites: {qwen/protocol: GET /capabilities}
      6:
        text: '`transports` SHOULD name each wire that the daemon serves, with or without `+sse`.'
        breach: A transport that works is missing from `transports`
        fix: List `acp-http` and `acp-ws` under `transports` in `GET /capabilities` whenever you serve them.
        level: should
        basis: advice
        note: >-
          The OpenAPI file has the field, but doesn't say which names it holds, or that it is complete. A client that
          chooses its wire from this list never tries one that is missing.
      7:
        text: A request that offers HTTP/2 by `Upgrade` SHOULD be answered in HTTP/1.1, if the offer isn't taken.
        breach: "A request that offers `Upgrade: h2c` isn't served"
        fix: >-
          If you don't take an offer of `Upgrade: h2c`, serve the request as plain HTTP/1.1, and don't close its socket.
        level: should
        basis: advice
        note: >-
          RFC 9110 lets a server ignore the offer (section 7.8), and doesn't say that it must then answer. Java's own
          HTTP client makes this offer by default.
