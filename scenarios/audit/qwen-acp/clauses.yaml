# Where qwen-code's design gives another error than ACP's, a daemon may give either.
clauses:
  - id: qwen-acp
    from: qwen
    rules:
      1:
        text: >-
          `initialize` SHOULD give `agentCapabilities`, with `loadSession` and with qwen's extensions under
          `_meta.qwen`.
        level: should
        basis: draft
        cites: {qwen/acp-design: "3.2, 5, 7, 11 (R9)"}
        note: The design serves `session/load`, which an ACP client may call only if `loadSession` is advertised.
      2:
        text: A new session's `configOptions` SHOULD have `mode` and `model`.
        level: should
        basis: draft
        cites: {qwen/acp-design: "17.1"}
      3:
        text: A connection SHOULD be unable to call or listen to a session that it didn't create, load or resume.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R3)"}
      4:
        text: A connection SHOULD be able to load a session that another still holds, and both may then use it.
        level: should
        basis: draft
        cites: {qwen/acp-design: "15 (E5)"}
      5:
        text: A POST whose `Acp-Session-Id` differs from its `sessionId` SHOULD get -32602.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R8)"}
      6:
        text: A `cwd` that is relative or over 4,096 characters, and an empty prompt, SHOULD get -32602.
        level: should
        basis: advice
        note: The design of ACP over HTTP has these checks (section 12, B6 and B7), but names no code for them.
      7:
        text: A `session/cancel` with an id SHOULD be answered.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R9)"}
      8:
        text: A second prompt SHOULD end the turn of the first.
        level: should
        basis: draft
        cites: {qwen/acp-design: "15 (E1)"}
      9:
        text: When a connection ends, its turn SHOULD be cancelled.
        level: should
        basis: draft
        cites: {qwen/acp-design: "12 (B1)"}
      10:
        text: A permission request's id SHOULD be a string.
        level: should
        basis: draft
        cites: {qwen/acp-design: "12 (B9)"}
      11:
        text: A response SHOULD wait for the stream that it belongs on to open.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R6)", qwen/resume-design: Changes}
      12:
        text: A session's second stream SHOULD end its first, and the turn go on.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R1), 18 (G1)"}
      13:
        text: A session and its turn SHOULD outlive a stream that is dropped and soon opened again.
        level: should
        basis: draft
        cites: {qwen/resume-design: Making resume actually engage}
      14:
        text: A turn whose stream stays closed SHOULD be cancelled.
        level: should
        basis: draft
        cites: {qwen/resume-design: Making resume actually engage}
      15:
        text: An idle `acp-http` stream SHOULD get a comment as its heartbeat.
        level: should
        basis: draft
        cites: {qwen/acp-design: "1.1, 3.1, 15 (E3)"}
      16:
        text: An upgrade SHOULD take the token as the subprotocol `qwen-bearer.<base64url>`, and choose `qwen-ws`.
        level: should
        basis: advice
        observed: It does so, and its web shell depends on it
      17:
        text: An upgrade with a wrong token in its subprotocol gives 401.
        basis: advice
        observed: It does so
        note: Otherwise anyone who reaches the port can read the workspace's files and sessions.
      18:
        text: An idle WebSocket SHOULD be pinged.
        level: should
        basis: advice
        observed: It does so every 15 s
      19:
        text: A WebSocket that sends no `initialize` SHOULD be closed.
        level: should
        basis: advice
        observed: It does so after 30 s
