# Where qwen-code's design gives another error than ACP's, a daemon may give either.
clauses:
  - id: qwen-acp
    from: qwen
    rules:
      1:
        text: >-
          `initialize` SHOULD give `agentCapabilities`, with `loadSession` and with qwen's extensions under
          `_meta.qwen`.
        breach: The daemon doesn't advertise `loadSession` and qwen's extensions
        fix: >-
          In the result of `initialize`, give `agentCapabilities` with `loadSession: true` and an object under
          `_meta.qwen`.
        level: should
        basis: draft
        cites: {qwen/acp-design: "3.2, 5, 7, 11 (R9)"}
        note: The design serves `session/load`, which an ACP client may call only if `loadSession` is advertised.
      2:
        text: A new session's `configOptions` SHOULD have `mode` and `model`.
        breach: A new session lacks the config option `mode` or `model`
        fix: >-
          In the result of `session/new`, list `configOptions` with the ids `mode` and `model`, each with the `category`
          of the same name.
        level: should
        basis: draft
        cites: {qwen/acp-design: "17.1"}
      3:
        text: A connection SHOULD be unable to call or listen to a session that it didn't create, load or resume.
        breach: A connection isn't properly refused another connection's session
        fix: >-
          Unless a connection created, loaded or resumed a session, refuse its calls to it with -32602 or -32002, and
          its stream with 403 or 404.
        harm: data
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R3)"}
      4:
        text: A connection SHOULD be able to load a session that another still holds, and both may then use it.
        breach: Two connections can't share a live session
        fix: Let `session/load` attach a second connection to a live session, and keep serving the first one too.
        level: should
        basis: draft
        cites: {qwen/acp-design: "15 (E5)"}
      5:
        text: A POST whose `Acp-Session-Id` differs from its `sessionId` SHOULD get -32602.
        breach: A POST that names two different sessions doesn't get error -32602
        fix: >-
          Compare `Acp-Session-Id` with the `sessionId` in the params, and if they differ, answer with -32602 and do
          nothing else.
        harm: data
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R8)"}
      6:
        text: A `cwd` that is relative or over 4,096 characters, and an empty prompt, SHOULD get -32602.
        breach: A bad `cwd` or an empty prompt doesn't get error -32602
        fix: Answer with -32602 when `cwd` is relative or over 4,096 characters, or when `prompt` is an empty list.
        level: should
        basis: advice
        note: The design of ACP over HTTP has these checks (section 12, B6 and B7), but names no code for them.
      7:
        text: A `session/cancel` with an id SHOULD be answered.
        breach: A `session/cancel` that has an id gets no result
        fix: When `session/cancel` comes as a request with an `id`, cancel as usual, and then send a result for that id.
        harm: hang
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R9)"}
      8:
        text: A second prompt SHOULD end the turn of the first.
        breach: A second ACP prompt doesn't cancel the first
        fix: >-
          When a second `session/prompt` comes during a turn, abort that turn, and answer its prompt with the stop
          reason `cancelled` or an error.
        level: should
        basis: draft
        cites: {qwen/acp-design: "15 (E1)"}
      9:
        text: When a connection ends, its turn SHOULD be cancelled.
        breach: A turn isn't cancelled when its connection ends
        fix: >-
          When a connection is deleted, closed or dropped, abort its prompts, so that their turns end with the stop
          reason `cancelled`.
        level: should
        basis: draft
        cites: {qwen/acp-design: "12 (B1)"}
      10:
        text: A permission request's id SHOULD be a string.
        breach: The daemon's permission request has an id that isn't a string
        fix: Give the requests that you send string ids, so that they can't clash with a client's numeric ones.
        level: should
        basis: draft
        cites: {qwen/acp-design: "12 (B9)"}
      11:
        text: A response SHOULD wait for the stream that it belongs on to open.
        breach: A response is lost or doubled if its stream opens late
        fix: Queue a response whose stream isn't open yet, and send it once when that stream opens.
        harm: hang
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R6)", qwen/resume-design: Changes}
      12:
        text: A session's second stream SHOULD end its first, and the turn go on.
        breach: A session's second stream doesn't take over cleanly from the first
        fix: When a connection opens a session's stream again, end the older stream, and leave the running turn alone.
        level: should
        basis: draft
        cites: {qwen/acp-design: "11 (R1), 18 (G1)"}
      13:
        text: A session and its turn SHOULD outlive a stream that is dropped and soon opened again.
        breach: A briefly dropped stream ends its session or its turn
        fix: >-
          When a session's stream drops, keep the session and its turn for a grace period, so that the client can open
          it again.
        harm: data
        level: should
        basis: draft
        cites: {qwen/resume-design: Making resume actually engage}
      14:
        text: A turn whose stream stays closed SHOULD be cancelled.
        breach: A turn isn't cancelled when its stream stays closed
        fix: >-
          If a session's stream isn't opened again within a grace period, end its turn with the stop reason `cancelled`.
        level: should
        basis: draft
        cites: {qwen/resume-design: Making resume actually engage}
      15:
        text: An idle `acp-http` stream SHOULD get a comment as its heartbeat.
        breach: An idle ACP connection's stream gets no heartbeat
        fix: Write an SSE comment line to each open `GET /acp` stream at a regular interval, such as 15 s.
        level: should
        basis: draft
        cites: {qwen/acp-design: "1.1, 3.1, 15 (E3)"}
      16:
        text: An upgrade SHOULD take the token as the subprotocol `qwen-bearer.<base64url>`, and choose `qwen-ws`.
        breach: An upgrade with a subprotocol token doesn't settle on `qwen-ws`
        fix: >-
          Accept the token from a `qwen-bearer.<base64url>` subprotocol, and answer with `Sec-WebSocket-Protocol:
          qwen-ws`, never with the token.
        level: should
        basis: advice
        observed: It does so, and its web shell depends on it
      17:
        text: An upgrade with a wrong token in its subprotocol gives 401.
        breach: A wrong token in a WebSocket subprotocol doesn't get 401
        fix: >-
          Decode the `qwen-bearer.` subprotocol, compare it with the daemon's token, and refuse the upgrade with 401 if
          they differ.
        harm: data
        basis: advice
        observed: It does so
        note: Otherwise anyone who reaches the port can read the workspace's files and sessions.
      18:
        text: An idle WebSocket SHOULD be pinged.
        breach: An idle WebSocket gets no ping from the daemon
        fix: Send a ping frame on each open WebSocket at a regular interval, such as 15 s.
        level: should
        basis: advice
        observed: It does so every 15 s
      19:
        text: A WebSocket that sends no `initialize` SHOULD be closed.
        breach: A WebSocket that never sends `initialize` stays open
        fix: Start a timer at the upgrade, such as 30 s, and close the socket if no `initialize` has come by then.
        level: should
        basis: advice
        observed: It does so after 30 s
