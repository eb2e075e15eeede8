clauses:
  - id: rest-access
    from: qwen
    rules:
      1:
        text: A daemon that has a token gives 401 to a request without it, on every wire.
        basis: spec
        cites: {qwen/protocol: Authentication}
        citedFor: rest
        adviceLevel: must
        note: >-
          The reference doesn't say whether `/acp` is among the routes that it means. If it is open, anyone who reaches
          the port can read the workspace's files and sessions.
      2:
        text: >-
          A missing header, a wrong scheme and a wrong token SHOULD get the same body, `{"error": "Unauthorized"}`.
        level: should
        basis: draft
        cites: {qwen/protocol: Authentication, qwen/security: Bearer auth failure modes}
        note: The reference says that the three answers are alike, and only the notes give the exact body.
      3:
        text: The scheme `Bearer` counts in any letter case, and more than one space may follow it.
        basis: spec
        cites: {rfc9110: "11.1, 11.4"}
      4:
        text: A 401 has a `WWW-Authenticate` header.
        basis: spec
        cites: {rfc9110: "15.5.2"}
        note: "The header `WWW-Authenticate: Bearer` would do."
      5:
        text: On loopback, `/health` needs no token unless the daemon advertises `require_auth`.
        basis: spec
        cites: {qwen/protocol: Authentication}
      6:
        text: On loopback, a request for a foreign `Host` gives 403, on every wire.
        basis: advice
        note: >-
          The user guide promises this check, but names no status and no wire. Without it, a web page can read the
          workspace's files and sessions by DNS rebinding, if the daemon has no token.
      7:
        text: On loopback, each of the daemon's own names is a valid `Host`, in any letter case.
        basis: spec
        cites: {qwen/user-guide: Default deployment threat model}
      8:
        text: A request from a foreign `Origin` gives 403 and no CORS grant, on every wire.
        basis: spec
        cites: {qwen/protocol: Authentication}
        citedFor: rest
        adviceLevel: must
        note: >-
          The reference doesn't say that this covers `/acp`. If it doesn't, any web page can read the workspace's files
          and sessions over a WebSocket, if the daemon has no token.
      9:
        text: On loopback, a request from the daemon's own `Origin` is served.
        basis: spec
        cites: {qwen/protocol: Authentication}
      10:
        text: A WebSocket SHOULD be opened for the right token in a `qwen-bearer.` subprotocol, and for no other.
        level: should
        basis: advice
        observed: It does so, and a web page has no other way to send the token.
