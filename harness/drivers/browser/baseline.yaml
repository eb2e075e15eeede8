# The faults of @qwen-code/sdk 0.1.14 in Chromium, with --no-token. docs/reference/client-results.md presents them.
version: 1
edition: 3
known:
  - reason: In a web page, the WebSocket transport leaves the token out
    outcome: [fail, warn, blocked]
    cases:
      - auth/first-call/acp-ws
      - auth/header-case.*/acp-ws
      - auth/plain-route/acp-ws
      - auth/redirected-call.upgrade/acp-ws
      - auth/refused-call.*/acp-ws
      - auth/refused-subscription/acp-ws
      - auth/rebuilt-transport.*/acp-ws
  - reason: Every ACP result is reported as 200, so 201 and 204 are lost
    outcome: fail
    cases:
      - status-fidelity/no-content.delete-agent/acp-ws
      - status-fidelity/no-content.close/acp-ws
      - status-fidelity/success.create-agent/acp-ws
  - reason: Only three values of `errorKind` restore REST's status
    outcome: warn
    cases: status-fidelity/known-error-kind/acp-ws
  - reason: An error's fields are nested under `data`, not beside `error`
    outcome: fail
    cases:
      - error-body/carried-fields.*/acp-ws
      - error-body/of-each-call.*/acp-ws
  - reason: A rename sends `displayName` at the top of its params; the daemon reads it from `metadata`
    outcome: fail
    cases: request-fidelity/session-routes.rename/acp-ws
  - reason: Deleting an agent drops the query's `scope`
    outcome: fail
    cases: request-fidelity/workspace-routes.query-on-delete/acp-ws
  - reason: "`/health` is mapped to `_qwen/health`, which the daemon doesn't have"
    outcome: warn
    cases: request-fidelity/no-acp-method.health/acp-ws
  - reason: Routes are matched against the whole path, the base URL's prefix included
    outcome: warn
    cases: request-fidelity/path-prefix/acp-ws
  - reason: A trailing slash in the base URL is doubled
    outcome: warn
    cases: request-fidelity/trailing-slash/rest
  - reason: Negotiation probes the WebSocket transport with a request that has no token
    outcome: warn
    cases: auth/negotiation/acp-ws
  - reason: A request from the daemon settles the call that has the same id
    outcome: fail
    cases:
      - correlation/request-with-the-same-id.ordinary/acp-ws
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
  - reason: A cancel is sent although its signal was already aborted
    outcome: warn
    cases: abort-ordinary/beforehand.cancel/acp-ws
  - reason: Neither an abort nor `connectTimeoutMs` interrupts the upgrade or `initialize`
    outcome: fail
    cases:
      - abort-ordinary/while-connecting.*/acp-ws
      - abort-subscription/while-connecting.initialize/acp-ws
      - abort-subscription/while-connecting.upgrade/acp-ws
      - connect-timeout/stalled-connection.silent-server/acp-ws
      - connect-timeout/stalled-connection.upgrade/acp-ws
      - connect-timeout/stalled-connection.initialize/acp-ws
  - reason: A request for permission becomes `request_permission`, without `data.requestId`, so nobody can vote
    outcome: fail
    cases:
      - permission-vote/request-event/acp-ws
      - event-shape/known.permission_request/acp-ws
  - reason: "A `session_update` is unwrapped: its kind becomes the `type`, and `data.update` becomes `data`"
    outcome: fail
    cases:
      - event-shape/from-a-turn/acp-ws
      - event-shape/known.session_update-*/acp-ws
  - reason: A `stream_error` keeps the notification's `kind` in its data
    outcome: fail
    cases:
      - event-shape/unusual-data.stream-error/acp-ws
      - event-shape/known.stream_error/acp-ws
  - reason: A subscription gets nothing until some call names its session
    outcome: warn
    cases: event-delivery/without-a-call/acp-ws
  - reason: Past 256 unread events, the oldest are dropped without a word
    outcome: fail
    cases: backlog/paused-consumer.thousands/acp-ws
  - reason: A bare CR doesn't end a line
    outcome: fail
    cases: framing/survives.bare-cr/*
  - reason: A frame that the end of the stream cut short becomes an event
    outcome: fail
    cases: framing/unfinished-frame.envelope/rest
  - reason: An error in answer to `initialize` counts as success
    outcome: [fail, warn]
    cases:
      - subscribe-errors/refused-connection.initialize/acp-ws
      - negotiate/falls-back.initialize-refused/rest
      - auto-reconnect/refused-initialize/acp-ws
  - reason: A lost connection gives a network error or a 404, not the closed error
    outcome: warn
    cases: closed-fan-out/rest-stream.*-is-closed/rest
  - reason: A subscriber that is busy when the socket closes sees a clean end
    outcome: fail
    cases: closed-fan-out/subscriptions.*/acp-ws
  - reason: Negotiation picks `acp-http` without trying it
    outcome: [fail, warn]
    cases:
      - negotiate/falls-back.initialize-reset/rest
      - negotiate/falls-back.initialize-stalls/rest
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
    cases: subscribe-errors/endless-refusal/rest
  - reason: Nothing notices a path that has gone dead
    outcome: warn
    cases:
      - liveness/dead-*
      - liveness/one-dead-stream/*
  - reason: A 301 or 302 turns a write into a read
    outcome: warn
    cases:
      - middleboxes/redirected-write.moved/rest
      - middleboxes/redirected-write.found/rest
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
      - restrictions/new-session/acp-ws
      - restrictions/loaded-session.*/acp-ws
      - restrictions/agent.*/acp-ws
      - restrictions/guarded-write.*/acp-ws
      - restrictions/other-fields.*/acp-ws
  - reason: After a cancel, open permission requests get no answer
    outcome: fail
    cases:
      - acp-spec/cancel-answers-requests.cancel/acp-ws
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
  - reason: "`prompt` fails when its stream is lost, though the turn runs on"
    outcome: blocked
    cases: client-prompt/abort-while-resuming/rest
  - reason: A `prompt` that is aborted before its 202 stays in the queue
    outcome: warn
    cases: client-prompt/abort-queued-slowly.late-202/rest
  - reason: Aborting a queued `prompt` cancels the turn that is running
    outcome: warn
    cases: client-prompt/abort-queued-slowly.late-stream/rest
