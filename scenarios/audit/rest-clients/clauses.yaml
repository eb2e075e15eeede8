clauses:
  - id: rest-clients
    from: qwen
    rules:
      1:
        text: A heartbeat gives its `sessionId` and `lastSeenAt`, and no `clientId` if it came without one.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/heartbeat"}
      2:
        text: A heartbeat echoes an `X-Qwen-Client-Id` that the daemon gave out for that session.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/heartbeat"}
      3:
        text: A client id that is malformed, or that the session doesn't know, gives 400 `invalid_client_id`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/heartbeat", qwen/openapi: closeSession}
