# The faults of @qwen-code/sdk 0.1.14. docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: Every ACP result is reported as 200, so 201 and 204 are lost
    outcome: fail
    cases:
      - status-fidelity/no-content.delete-agent/acp-*
      - status-fidelity/no-content.close/acp-*
      - status-fidelity/success.create-agent/acp-*
  - reason: Only three values of `errorKind` restore REST's status
    outcome: warn
    cases: status-fidelity/known-error-kind/acp-*
  - reason: An error's fields are nested under `data`, not beside `error`
    outcome: fail
    cases:
      - error-body/carried-fields.*/acp-*
      - error-body/of-each-call.*/acp-*
  - reason: The body of a refused POST is pasted into the message as text
    outcome: fail
    cases: error-body/refused-post/acp-http
  - reason: A rename sends `displayName` at the top of its params; the daemon reads it from `metadata`
    outcome: fail
    cases: request-fidelity/session-routes.rename/acp-*
  - reason: Deleting an agent drops the query's `scope`
    outcome: fail
    cases: request-fidelity/workspace-routes.query-on-delete/acp-*
  - reason: "`/health` is mapped to `_qwen/health`, which the daemon doesn't have"
    outcome: warn
    cases: request-fidelity/no-acp-method.health/acp-*
  - reason: Routes are matched against the whole path, the base URL's prefix included
    outcome: warn
    cases: request-fidelity/path-prefix/acp-*
  - reason: A trailing slash in the base URL is doubled
    outcome: warn
    cases:
      - request-fidelity/trailing-slash/rest
      - request-fidelity/trailing-slash/acp-http
  - reason: Headers are merged case-sensitively, so a caller's `authorization` joins the token and spoils it
    outcome: warn
    cases:
      - auth/header-case.lower/acp-http
      - auth/header-case.upper/acp-http
  - reason: Negotiation probes the WebSocket transport with a request that has no token
    outcome: warn
    cases: auth/negotiation/acp-ws
  - reason: A call is registered only after its 202, so a reply that comes first is dropped and the call hangs
    outcome: fail
    cases: correlation/reply-before-202.*/acp-http
  - reason: A prompt's reply is read only while the subscriber asks for events
    outcome: warn
    cases:
      - correlation/busy-consumer.prompt/acp-http
      - correlation/busy-consumer.behind-a-backlog/acp-http
  - reason: A prompt's reply on the connection stream is ignored
    outcome: warn
    cases: correlation/either-stream.prompt-on-connection/acp-http
  - reason: A request from the daemon settles the call that has the same id
    outcome: fail
    cases:
      - correlation/request-with-the-same-id.ordinary/acp-*
      - correlation/request-with-the-same-id.prompt/acp-ws
  - reason: "`fetch` ignores its `timeout`"
    outcome: [fail, warn, blocked]
    cases:
      - fetch-timeout/ends-the-call.*
      - fetch-timeout/stays-usable/*
      - fetch-timeout/kind-of-error.*
      - fetch-timeout/while-connecting.*
      - fetch-timeout/trickling-body/rest
      - load/timed-out-calls/*
      - fetch-timeout/other-waits.*
      - auto-reconnect/other-errors.timeout/*
  - reason: An aborted prompt sends no `session/cancel`, so the turn runs on
    outcome: [fail, blocked]
    cases:
      - abort-prompt/cancels-the-turn.*/acp-http
      - abort-prompt/every-time/acp-http
      - abort-prompt/next-prompt/acp-http
      - abort-prompt/only-its-session.*/acp-http
      - abort-prompt/subscriber-sees-it/acp-http
      - client-prompt/abort/acp-http
      - acp-spec/cancel-answers-requests.abort/acp-http
      - abort-prompt/late-answers/acp-http
  - reason: An aborted prompt sends no `session/cancel`, so the turn runs on
    outcome: warn
    cases: abort-prompt/on-its-way.slow-stream/acp-http
  - reason: A cancel is sent although its signal was already aborted
    outcome: warn
    cases: abort-ordinary/beforehand.cancel/acp-*
  - reason: Neither an abort nor `connectTimeoutMs` interrupts the upgrade or `initialize`
    outcome: fail
    cases:
      - abort-ordinary/while-connecting.initialize/acp-*
      - abort-ordinary/while-connecting.upgrade/acp-ws
      - abort-subscription/while-connecting.initialize/acp-*
      - abort-subscription/while-connecting.upgrade/acp-ws
      - connect-timeout/stalled-connection.silent-server/acp-*
      - connect-timeout/stalled-connection.upgrade/acp-ws
      - connect-timeout/stalled-connection.initialize/acp-*
  - reason: A request for permission becomes `request_permission`, without `data.requestId`, so nobody can vote
    outcome: fail
    cases:
      - permission-vote/request-event/acp-ws
      - event-shape/known.permission_request/acp-ws
  - reason: "A `session_update` is unwrapped: its kind becomes the `type`, and `data.update` becomes `data`"
    outcome: fail
    cases:
      - event-shape/from-a-turn/acp-*
      - event-shape/known.session_update-*/acp-*
  - reason: A `stream_error` keeps the notification's `kind` in its data
    outcome: fail
    cases:
      - event-shape/unusual-data.stream-error/acp-*
      - event-shape/known.stream_error/acp-*
  - reason: Each subscription opens its own stream, which makes the daemon end the one before
    outcome: [fail, warn, blocked]
    cases:
      - event-delivery/every-subscriber/acp-http
      - replay/two-cursors.*/acp-http
      - session-end/ends-subscriptions.*/acp-http
      - event-delivery/every-subscriber-is-asked/acp-http
  - reason: A subscription gets nothing until some call names its session
    outcome: warn
    cases: event-delivery/without-a-call/acp-ws
  - reason: Past 256 unread events, the oldest are dropped without a word
    outcome: fail
    cases: backlog/paused-consumer.thousands/acp-ws
  - reason: A frame without end is buffered without limit
    outcome: warn
    cases: framing/endless-frame/acp-ws
  - reason: A bare CR doesn't end a line
    outcome: fail
    cases: framing/survives.bare-cr/*
  - reason: A frame that the end of the stream cut short becomes an event
    outcome: fail
    cases: framing/unfinished-frame.envelope/rest
  - reason: An error in answer to `initialize` counts as success
    outcome: [fail, warn, blocked]
    cases:
      - subscribe-errors/refused-connection.initialize/acp-ws
      - negotiate/falls-back.initialize-refused/rest
      - auto-reconnect/refused-initialize/acp-ws
  - reason: Ending a subscription closes the session's stream, so the daemon takes the session away
    outcome: fail
    cases:
      - abort-subscription/keeps-the-session.*/acp-http
      - other-clients/onlooker-leaves.*/acp-http
  - reason: Ending a subscription rejects the session's pending prompt
    outcome: fail
    cases: abort-subscription/spares-calls.*/acp-http
  - reason: A lost connection gives a network error or a 404, not the closed error
    outcome: [fail, warn]
    cases:
      - closed-fan-out/calls.*/acp-http
      - closed-fan-out/subscriptions.*/acp-http
      - closed-fan-out/later-use/acp-http
      - closed-fan-out/forgotten-connection/acp-http
      - closed-fan-out/rest-stream.*-is-closed/rest
      - auto-reconnect/outage.*/acp-http
      - closed-fan-out/before-the-202/acp-http
      - closed-fan-out/forgotten-before-a-prompt/acp-http
  - reason: The wrapper waits for a closed error, which this transport doesn't give
    outcome: blocked
    cases:
      - auto-reconnect/rebuilds-the-preferred/acp-http
      - auto-reconnect/refused-initialize/acp-http
  - reason: When the connection stream ends in good order, pending calls hang
    outcome: warn
    cases: closed-fan-out/lost-reply-stream.connection-ended/acp-http
  - reason: A subscriber that is busy when the socket closes sees a clean end
    outcome: fail
    cases: closed-fan-out/subscriptions.*/acp-ws
  - reason: "`connected` stays true after the connection has died"
    outcome: fail
    cases:
      - connected/after-death/acp-http
      - connected/idle-death.reset/acp-http
      - connected/idle-death.cut/acp-http
  - reason: "`dispose` leaves subscriptions and their sockets open"
    outcome: [fail, warn]
    cases:
      - dispose/subscriptions/acp-http
      - dispose/releases-sockets.*/acp-http
      - dispose/while-a-stream-opens.subscription/acp-http
  - reason: "`dispose` misses a call that is waiting for `initialize` or for its 202"
    outcome: [fail, warn]
    cases:
      - dispose/while-connecting.initialize/acp-http
      - dispose/pending-calls.before-the-202/acp-http
      - dispose/no-late-connection.initialize/acp-http
  - reason: Negotiation picks `acp-http` without trying it
    outcome: [fail, warn]
    cases:
      - negotiate/falls-back.initialize-reset/rest
      - negotiate/falls-back.initialize-stalls/rest
  - reason: Negotiation doesn't know the spelling `acp-http+sse`
    outcome: warn
    cases: negotiate/picks-the-best.no-websocket/acp-http
  - reason: The wrapper falls back to REST only if the factory throws, which a lazy transport never does
    outcome: fail
    cases: auto-reconnect/falls-back-to-rest.*/acp-ws
  - reason: The wrapper sends a prompt again that the daemon already had
    outcome: fail
    cases:
      - auto-reconnect/never-resends-a-prompt/acp-ws
      - auto-reconnect/never-resends-a-running-prompt/acp-ws
  - reason: The wrapper subscribes again in silence, though the session was lost
    outcome: fail
    cases: auto-reconnect/tells-of-a-lost-session/acp-ws
  - reason: After a 202, an aborted `prompt` fails with "SSE stream ended" and doesn't cancel the turn
    outcome: [fail, warn]
    cases:
      - client-prompt/abort/rest
      - client-prompt/abort-queued/rest
  - reason: A `prompt` that is aborted before its answer doesn't cancel the turn
    outcome: warn
    cases: client-prompt/abort-before-the-answer.*/rest
  - reason: A refused subscription waits for the end of the refusal's body
    outcome: warn
    cases:
      - subscribe-errors/endless-refusal/rest
      - subscribe-errors/endless-refusal/acp-http
      - subscribe-errors/refused-handshake.endless/acp-http
  - reason: Nothing notices a path that has gone dead
    outcome: warn
    cases:
      - liveness/dead-*
      - liveness/one-dead-stream/*
  - reason: The session's stream is closed after a prompt, so the daemon takes the session away 10 s later
    outcome: warn
    cases: liveness/sat-idle.two-minutes/acp-http
  - reason: A 301 or 302 turns a write into a read
    outcome: warn
    cases:
      - middleboxes/redirected-write.moved/rest
      - middleboxes/redirected-write.found/rest
  - reason: A refused upgrade or `initialize` is thrown, without its status and headers
    outcome: warn
    cases:
      - middleboxes/refused-first-call.*/acp-*
      - subscribe-errors/refused-handshake.whole/acp-*
      - subscribe-errors/refused-handshake.endless/acp-ws
  - reason: A refused POST loses its headers, `Retry-After` among them
    outcome: warn
    cases:
      - middleboxes/refused-later-call.*/acp-http
      - middleboxes/refused-prompt/acp-http
  - reason: A web page in answer to a POST leaves the call hanging
    outcome: warn
    cases: middleboxes/sign-in-page.post/acp-http
  - reason: A stream in an unknown encoding ends cleanly, with its events lost
    outcome: fail
    cases: middleboxes/unknown-encoding/*
  - reason: A stream that a proxy ends during a turn is not opened again
    outcome: warn
    cases:
      - resuming/turn-goes-on.*/acp-http
      - resuming/turn-without-a-subscriber/acp-http
  - reason: A request of over 10 MiB is sent, and costs the connection with its sessions
    outcome: warn
    cases: load/oversized-request/acp-ws
  - reason: A subscription outlives its session
    outcome: [warn, blocked]
    cases:
      - session-end/ends-subscriptions.*/acp-ws
      - session-end/loads-again.*/acp-ws
  - reason: Fields that the ACP methods ignore, such as `approvalMode` and `expectedHash`, vanish with a success
    outcome: fail
    cases:
      - restrictions/new-session/acp-*
      - restrictions/loaded-session.*/acp-*
      - restrictions/agent.*/acp-*
      - restrictions/guarded-write.*/acp-*
      - restrictions/other-fields.*/acp-*
  - reason: After a cancel, open permission requests get no answer
    outcome: fail
    cases:
      - acp-spec/cancel-answers-requests.cancel/acp-*
      - acp-spec/cancel-answers-requests.abort/acp-ws
      - acp-spec/cancel-answers-each-request/*
  - reason: "`initialize` names no protocol version, and its result is not read"
    outcome: [fail, warn]
    cases:
      - acp-spec/names-its-version/*
      - acp-spec/unknown-version/*
      - acp-spec/no-load-session.*
      - acp-calls/initialize-fits-the-schema/*
  - reason: "`session/new` and `session/load` lack `cwd` and `mcpServers`"
    outcome: fail
    cases:
      - acp-spec/required-params.*
      - acp-calls/fits-the-schema.new/*
      - acp-calls/fits-the-schema.load/*
      - acp-calls/fits-the-schema.resume/*
  - reason: No POST has `Acp-Session-Id`
    outcome: [fail, warn]
    cases: acp-transport/names-the-session.*
  - reason: Cookies are not returned
    outcome: fail
    cases:
      - acp-transport/cookies.*
      - acp-transport/later-cookie/acp-http
  - reason: A request with an unknown method gets no answer
    outcome: warn
    cases:
      - acp-spec/unknown-request.*
      - acp-spec/unknown-outside-a-session/*
  - reason: "`prompt` fails when its stream is lost, though the turn runs on"
    outcome: warn
    cases:
      - client-prompt/recycled-stream.*/rest
      - client-prompt/recycled-often/rest
      - client-prompt/outage.*/rest
      - client-prompt/first-stream-refused/rest
  - reason: A `prompt` that is aborted before its 202 stays in the queue
    outcome: warn
    cases: client-prompt/abort-queued-slowly.late-202/rest
  - reason: Aborting a queued `prompt` cancels the turn that is running
    outcome: warn
    cases: client-prompt/abort-queued-slowly.late-stream/rest
  - reason: "`dispose` misses a call that is waiting for `initialize` or for its 202"
    outcome: warn
    cases: dispose/as-a-call-starts/acp-http
  - reason: A stream that a proxy ends during a turn is not opened again
    outcome: warn
    cases: resuming/recycled-often.*/acp-http
  - reason: Cookies are not returned
    outcome: blocked
    cases: acp-transport/cookies-on-reopening.*
  - reason: A lost connection gives a network error or a 404, not the closed error
    outcome: blocked
    cases: auto-reconnect/dropped-often/acp-http
  - reason: "`prompt` fails when its stream is lost, though the turn runs on"
    outcome: warn
    cases: client-prompt/cut-often/rest
  - reason: "`prompt` fails when its stream is lost, though the turn runs on"
    outcome: blocked
    cases: client-prompt/abort-while-resuming/rest
  - reason: A web page in place of the connection's stream leaves the call hanging
    outcome: warn
    cases: middleboxes/sign-in-page.reply-stream/acp-http
  - reason: Node's WebSocket neither opens nor fails on a 101 that lacks `Upgrade` or `Connection`, so the call waits
    outcome: fail
    cases: middleboxes/false-upgrade.no-*/acp-ws
