clauses:
  - id: rest-clients
    from: qwen
    rules:
      1:
        text: A heartbeat gives its `sessionId` and `lastSeenAt`, and no `clientId` if it came without one.
        breach: A heartbeat without a client id gets a wrong answer
        fix: Answer 200 with `sessionId` and an integer `lastSeenAt`, and leave `clientId` out if the request had none.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/heartbeat"}
      2:
        text: A heartbeat echoes an `X-Qwen-Client-Id` that the daemon gave out for that session.
        breach: A heartbeat's answer doesn't echo the client's id
        fix: Read `X-Qwen-Client-Id` on a heartbeat, and return it as `clientId` if you gave it out for that session.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/heartbeat"}
      3:
        text: A client id that is malformed, or that the session doesn't know, gives 400 `invalid_client_id`.
        breach: A bad client id doesn't give 400 `invalid_client_id`
        fix: >-
          On a heartbeat or a close, answer a malformed or unknown `X-Qwen-Client-Id` with 400 `invalid_client_id`, and
          don't treat it as absent.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/heartbeat", qwen/openapi: closeSession}
