# The faults of PyPI's agent-client-protocol 1.1.0. docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: A WebSocket message of over 1 MiB ends the connection, and no setting raises that limit
    outcome: warn
    cases: framing/large-event.one-mebibyte/acp-ws
  - reason: A WebSocket message of over 1 MiB ends the connection, and no setting raises that limit
    outcome: warn
    cases:
      - framing/large-event.eight-mebibytes/acp-ws
      - data-fidelity/large-reply.*/acp-ws
  - reason: A request that holds half a surrogate pair raises `UnicodeEncodeError`
    outcome: fail
    cases: data-fidelity/cut-emoji.*/acp-http
  - reason: A request that holds half a surrogate pair raises `UnicodeEncodeError`
    outcome: warn
    cases: data-fidelity/exact.lone-surrogates/acp-http
  - reason: A request with a value that is nested 900 deep can't be sent
    outcome: warn
    cases: data-fidelity/exact.nested-900/*
  - reason: When a session's stream is lost or refused, its prompt hangs
    outcome: warn
    cases:
      - closed-fan-out/lost-reply-stream.session-*/acp-http
      - closed-fan-out/refused-reply-stream.session/acp-http
  - reason: A 404 for the connection fails only the call that got it, and the others hang
    outcome: warn
    cases: closed-fan-out/forgotten-connection/acp-http
  - reason: A prompt is sent before its session's stream is open, so its first updates may be lost
    outcome: warn
    cases: acp-transport/stream-before-prompt/acp-http
  - reason: "`session/load` and the answer to a permission request lack `Acp-Session-Id`"
    outcome: [fail, warn]
    cases:
      - acp-transport/names-the-session.load/acp-http
      - acp-transport/answer-names-the-session/acp-http
  - reason: A BOM at the start of a stream costs its first message
    outcome: fail
    cases: framing/byte-order-mark.notification/acp-http
  - reason: After a byte that isn't UTF-8, the stream's events don't arrive
    outcome: fail
    cases:
      - framing/invalid-byte.*/acp-http
      - framing/before-a-reply.invalid-byte/acp-http
