clauses:
  - id: rest-access
    from: qwen
    rules:
      1:
        text: A daemon that has a token gives 401 to a request without it, on every wire.
        source: qwen-serve-protocol.md, "Authentication"
      2:
        text: 'A missing header, a wrong scheme and a wrong token get the same body, `{"error": "Unauthorized"}`.'
        source: daemon/12-auth-security.md, "Bearer auth failure modes"
      3:
        text: The scheme `Bearer` counts in any letter case, and more than one space may follow it.
        source: daemon/12-auth-security.md, "bearerAuth"
      4:
        text: A 401 has a `WWW-Authenticate` header.
        source: RFC 9110, section 15.5.2
      5:
        text: On loopback, `/health` needs no token unless the daemon advertises `require_auth`.
        source: qwen-serve-protocol.md, "Authentication"
      6:
        text: On loopback, a request for a foreign `Host` gives 403, on every wire.
        source: daemon/12-auth-security.md, "hostAllowlist"
      7:
        text: On loopback, each of the daemon's own names is a valid `Host`, in any letter case.
        source: daemon/12-auth-security.md, "hostAllowlist"
      8:
        text: A request from a foreign `Origin` gives 403 and no CORS grant, on every wire.
        source: qwen-serve-protocol.md, "Authentication"
      9:
        text: On loopback, a request from the daemon's own `Origin` is served.
        source: qwen-serve-protocol.md, "Authentication"
      10:
        text: A WebSocket SHOULD be opened for the right token in a `qwen-bearer.` subprotocol, and for no other.
        level: should
        observed: It does so, and a web page has no other way to send the token.
