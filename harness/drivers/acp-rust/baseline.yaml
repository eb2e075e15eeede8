# The faults of the crates agent-client-protocol 5.2.0 and agent-client-protocol-http 5.0.0.
# docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: The end of one session's stream ends the whole connection, so `session/close` costs every session
    outcome: warn
    cases:
      - acp-transport/outlives-a-session/acp-http
      - acp-transport/outlives-a-lost-session.*/acp-http
  - reason: A message that holds half a surrogate pair is dropped. If it asks for permission, the turn hangs
    outcome: fail
    cases: data-fidelity/cut-emoji.*
  - reason: A message that holds half a surrogate pair is dropped. If it asks for permission, the turn hangs
    outcome: warn
    cases: data-fidelity/exact.lone-surrogates/*
  - reason: Some doubles are read as their neighbours, so 0.9999999999999999 becomes 1.0
    outcome: fail
    cases: data-fidelity/exact.fractions/*
  - reason: A message that is nested past serde_json's limit of 128 is dropped
    outcome: warn
    cases:
      - data-fidelity/exact.nested-200/*
      - data-fidelity/exact.nested-900/*
  - reason: A BOM at the start of a stream causes a panic, in the crate `eventsource-stream`
    outcome: fail
    cases: framing/byte-order-mark.notification/acp-http
  - reason: Closing waits for every POST to be answered, without a limit
    outcome: warn
    cases:
      - dispose/pending-calls.before-the-202/acp-http
      - dispose/while-connecting.initialize/acp-http
  - reason: Closing waits for every POST to be answered, without a limit
    outcome: blocked
    cases: dispose/no-late-connection.initialize/acp-http
  - reason: Cookies are not returned
    outcome: fail
    cases: acp-transport/cookies.*
  - reason: The answer to a permission request lacks `Acp-Session-Id`
    outcome: fail
    cases: acp-transport/answer-names-the-session/acp-http
  - reason: A POST that is answered with 200 and a web page leaves its call hanging
    outcome: warn
    cases: middleboxes/sign-in-page.post/acp-http
  - reason: After a byte that isn't UTF-8, the stream's events don't arrive
    outcome: fail
    cases:
      - framing/invalid-byte.*/acp-http
      - framing/before-a-reply.invalid-byte/acp-http
  - reason: Cookies are not returned
    outcome: blocked
    cases: acp-transport/cookies-on-reopening.*
  - reason: A large message that comes in small pieces isn't read within the deadline
    outcome: warn
    cases: framing/finely-cut.*/acp-http
  - reason: The end of one session's stream ends the whole connection
    outcome: warn
    cases: acp-transport/idle-stream-ends/acp-http
