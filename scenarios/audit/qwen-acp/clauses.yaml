# Where qwen-code's design gives another error than ACP's, a daemon may give either.
clauses:
  - id: qwen-acp
    from: qwen
    rules:
      1:
        text: "`initialize` gives `agentCapabilities`, with `loadSession` and with qwen's extensions under `_meta.qwen`."
        source: daemon-acp-http/README.md, 3.2, 5 and 7
      2:
        text: A new session's `configOptions` have `mode` and `model`.
        source: daemon-acp-http/README.md, 17.1
      3:
        text: A connection may neither call nor listen to a session that it didn't create, load or resume.
        source: daemon-acp-http/README.md, 11 (R3)
      4:
        text: A connection can load a session that another still holds, and both may then use it.
        source: daemon-acp-http/README.md, 15 (E5)
      5:
        text: A POST whose `Acp-Session-Id` differs from its `sessionId` gets -32602.
        source: daemon-acp-http/README.md, 11 (R8)
      6:
        text: A `cwd` that is relative or over 4,096 characters, and an empty prompt, get -32602.
        source: daemon-acp-http/README.md, 12 (B6, B7)
      7:
        text: A `session/cancel` with an id is answered.
        source: daemon-acp-http/README.md, 11 (R9)
      8:
        text: A second prompt ends the turn of the first.
        source: daemon-acp-http/README.md, 15 (E1)
      9:
        text: When a connection ends, its turn is cancelled.
        source: daemon-acp-http/README.md, 12 (B1)
      10:
        text: A permission request's id is a string.
        source: daemon-acp-http/README.md, 12 (B9)
      11:
        text: A response waits for the stream that it belongs on to open.
        source: daemon-acp-http/sse-resumable-stream.md, "Changes"
      12:
        text: A session's second stream ends its first, and the turn goes on.
        source: daemon-acp-http/README.md, 11 (R1) and 18 (G1)
      13:
        text: A session and its turn outlive a stream that is dropped and soon opened again.
        source: daemon-acp-http/sse-resumable-stream.md, "Making resume actually engage"
      14:
        text: A turn whose stream stays closed is cancelled.
        source: daemon-acp-http/sse-resumable-stream.md, "Making resume actually engage"
      15:
        text: An idle `acp-http` stream gets a comment as its heartbeat.
        source: daemon-acp-http/README.md, 1.1, 3.1 and 15 (E3)
      16:
        text: An upgrade SHOULD take the token as the subprotocol `qwen-bearer.<base64url>`, and choose `qwen-ws`.
        level: should
        observed: It does so, and its web shell depends on it
      17:
        text: An upgrade with a wrong token in its subprotocol SHOULD give 401.
        level: should
        observed: It does so
      18:
        text: An idle WebSocket SHOULD be pinged.
        level: should
        observed: It does so every 15 s
      19:
        text: A WebSocket that sends no `initialize` SHOULD be closed.
        level: should
        observed: It does so after 30 s
