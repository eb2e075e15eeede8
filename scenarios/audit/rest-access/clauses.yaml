clauses:
  - id: rest-access
    from: qwen
    rules:
      1:
        text: A daemon that has a token gives 401 to a request without it, on every wire.
        breach: A request with a missing or wrong token doesn't get 401
        fix: >-
          Compare the bearer token with the daemon's before routing, on `/acp` and its upgrade too, and answer 401 if it
          is missing or differs.
        harm: data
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
        breach: Failed authentication doesn't get the one standard error body
        fix: >-
          Answer a missing header, a wrong scheme and a wrong token alike, with exactly `{"error": "Unauthorized"}`.
        reliesOn: rest-access.11
        level: should
        basis: draft
        cites: {qwen/security: Bearer auth failure modes}
      3:
        text: The scheme `Bearer` counts in any letter case, and more than one space may follow it.
        breach: A valid token is refused for the case or spacing of `Bearer`
        fix: Match the scheme `Bearer` in any letter case, and allow more than one space before the token.
        basis: spec
        cites: {rfc9110: "11.1, 11.4"}
      4:
        text: A 401 has a `WWW-Authenticate` header.
        breach: A 401 has no `WWW-Authenticate` header
        fix: "Add the header `WWW-Authenticate: Bearer` to every 401."
        basis: spec
        cites: {rfc9110: "15.5.2"}
        note: "The header `WWW-Authenticate: Bearer` would do."
      5:
        text: On loopback, `/health` needs no token unless the daemon advertises `require_auth`.
        breach: On loopback, `/health` isn't served without a token
        fix: On loopback, serve `GET /health` without checking the token, or else advertise the feature `require_auth`.
        basis: spec
        cites: {qwen/protocol: Authentication}
      6:
        text: On loopback, a request for a foreign `Host` gives 403, on every wire.
        breach: A request for a foreign `Host` doesn't get 403
        fix: >-
          On loopback, compare the whole `Host`, not a prefix, with the daemon's own names, and answer 403 to any other,
          on `/acp` and its upgrade too.
        harm: data
        basis: spec
        cites: {qwen/user-guide: "Default deployment threat model; Remote Web Shell and phone access"}
        note: Without this check, a web page can read the workspace's files and sessions by DNS rebinding, if the daemon has no token.
      7:
        text: On loopback, each of the daemon's own names is a valid `Host`, in any letter case.
        breach: The daemon refuses one of its own host names
        fix: >-
          Accept `localhost`, `127.0.0.1`, `[::1]` and `host.docker.internal` with the daemon's port as `Host`, in any
          letter case.
        basis: spec
        cites: {qwen/user-guide: Default deployment threat model}
      8:
        text: A request from a foreign `Origin` gives 403 and no CORS grant, on every wire.
        breach: A request from a foreign `Origin` isn't properly refused
        fix: >-
          Answer a foreign or `null` `Origin` with 403, the error "Request denied by CORS policy" and no CORS grant, on
          preflights and `/acp` too.
        harm: data
        basis: spec
        cites: {qwen/protocol: Authentication}
        citedFor: rest
        adviceLevel: must
        note: >-
          The reference doesn't say that this covers `/acp`. If it doesn't, any web page can read the workspace's files
          and sessions over a WebSocket, if the daemon has no token.
      9:
        text: On loopback, a request from the daemon's own `Origin` is served.
        breach: The daemon refuses a request from its own `Origin`
        fix: On loopback, let a request through the CORS check if its `Origin` is the daemon's own address and port.
        basis: spec
        cites: {qwen/protocol: Authentication}
      10:
        text: A WebSocket SHOULD be opened for the right token in a `qwen-bearer.` subprotocol, and for no other.
        breach: The token in a WebSocket subprotocol is ignored or misjudged
        fix: >-
          Look for `qwen-bearer.<base64url>` among all the offered subprotocols, upgrade if it holds the right token,
          and answer 401 if not.
        harm: data
        level: should
        basis: advice
        observed: It does so, and a web page has no other way to send the token.
      11:
        text: A missing header, a wrong scheme and a wrong token get the same body.
        breach: A refusal tells what was wrong with the credentials
        fix: Build the 401 in one place, from nothing that the request's `Authorization` header holds.
        basis: spec
        cites: {qwen/protocol: Authentication}
