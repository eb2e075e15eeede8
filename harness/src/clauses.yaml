# The contract. Ids are public: scenarios, reports and baselines use them.
# A test keeps docs/contract.md in step with this file.
- id: status-fidelity
  rule: >-
    A success carries REST's status: 201 for a created agent, and 204 without a body for a delete, close or cancel.
    A prompt answers 200 with a `stopReason` once its turn is over, or on REST 202 with a `promptId`.
    An error keeps the exact status that the wire carried, as an HTTP status or in `error.data.httpStatus`.
    Where ACP carried none, -32600 to -32602 become a 4xx and -32603 a 5xx; -32601 SHOULD become 404, and a known
    `errorKind` SHOULD bring back REST's status. `ok` agrees with the status.
- id: error-body
  rule: >-
    Error bodies are flat, like REST's: the message is in `error`, and next to it is every field that the wire carried
    (`code`, `requestId`, `errorKind`). A REST body that is not JSON is passed on untouched.
- id: response-api
  rule: >-
    A response's headers answer to any letter case, a JSON body is labelled so in `content-type`, and text arrives
    intact. Discarding a body without reading it does no harm.
- id: request-fidelity
  rule: >-
    The daemon gets the intended operation, exactly once, over the wire that `type` names, with all path, query and body
    values. Routes that have no ACP method, such as `/health`, SHOULD work and may use plain HTTP. A path prefix or a
    trailing slash in the base URL SHOULD be honoured.
- id: auth
  rule: >-
    Every request, stream and upgrade carries the token, however the caller spells its own headers. When the daemon
    refuses the token, the caller soon gets a 401 or an error. No other origin ever receives the token.
- id: lazy-init
  rule: >-
    A new transport sends nothing. The first call initializes, and racing calls share that one attempt. If it fails,
    the next call SHOULD make another.
- id: correlation
  rule: >-
    Every reply finds its own caller: in any order, on any stream, and also ahead of the POST's 202. A request from the
    daemon is never mistaken for a reply. Calls finish while the consumer of a live subscription is busy.
- id: fetch-timeout
  rule: >-
    A `timeout` above 0 ends the call with a timeout or abort error (on REST it SHOULD), and 0 sets no limit.
    Afterwards the transport still works.
- id: abort-prompt
  rule: >-
    An aborted prompt is rejected as aborted, and cancelled on the wire. On both ACP wires that is a single
    `session/cancel` for its session. On REST it is closing the request; stopping the turn there belongs to
    `client-prompt`.
- id: abort-ordinary
  rule: >-
    Any other aborted call is rejected as aborted, and nothing more happens: no `session/cancel` is sent and no
    connection closes. A reply that comes late is dropped. A call that was aborted before it began is not sent.
- id: permission-vote
  rule: >-
    A request for permission is a `permission_request` event with `data.requestId`. A vote gets to the daemon, in either
    ACP form, and answers 200. A vote that is too late answers 404, or the status that the wire carried (409).
- id: monotonic-ids
  rule: >-
    Within a subscription, ids are integers that strictly increase; `state_resync_required` lets them start over. On the
    two SSE wires they are the ids that the daemon sent, and an event sent without one has none. WebSocket frames carry
    no ids, so there a transport may leave them out or count by itself.
- id: event-shape
  rule: >-
    An event's `v`, `type` and `data` are those that REST gives for it. Left out of the comparison is what the daemon
    itself varies by wire: `promptId`, `_meta` and `originatorClientId` on the envelope, and `availableSkillDetails`.
- id: event-delivery
  rule: >-
    A subscription yields every session and workspace event that the wire delivers, of known type or not, in order and
    once. All subscribers of a session get its events, and none of another session. On WebSocket, an event that names no
    session may go to all subscribers, once per attached session, and a subscriber SHOULD not have to make a call before
    events flow.
- id: backlog
  rule: >-
    A slow consumer either gets every event or hears of the loss, by `client_evicted`, `state_resync_required` or an
    error. REST forwards `maxQueued`.
- id: framing
  rule: >-
    Events come through any chunking, CRLF, comments, `data` on several lines, WebSocket fragments and pings, and at a
    size of 1 MiB. Bare CR, a BOM and 8 MiB SHOULD work too, and a frame without end SHOULD be refused. A frame that
    can't be parsed never becomes an event: it is skipped, or it ends the stream with an error. A frame that the end of
    the stream cuts short SHOULD neither become an event nor move the cursor.
- id: subscribe-errors
  rule: >-
    When a subscription is refused, or answered with something other than an event stream, it gives an error, which
    holds the status if there was one.
- id: abort-subscription
  rule: >-
    A subscription that is aborted or left ends, cleanly or as aborted, and takes nothing with it: other subscriptions,
    pending calls, `connected` and the session go on. On REST its socket SHOULD be released. On `acp-http` the daemon
    takes the session away soon after its stream is closed.
- id: connect-timeout
  rule: >-
    `connectTimeoutMs` limits the time to connect, which includes the WebSocket upgrade. It has no effect on a stream
    that is open.
- id: replay
  rule: >-
    A transport behaves as its `supportsReplay` says, which SHOULD be true on `rest` and `acp-http`, and can't be on
    `acp-ws`. If true, `lastEventId` (including 0) gives exactly the events after it, and then live ones. What the daemon
    replays after `state_resync_required` or `session/load` is passed on unchanged, as is every `replay_complete`. Two
    cursors on one session SHOULD each be honoured. If false, a cursor has no effect.
- id: closed-fan-out
  rule: >-
    When an ACP connection dies, by a reset, a cut or any WebSocket close, all pending calls and subscriptions fail with
    the closed error, and so do later calls for as long as the daemon can't be reached. A cut REST stream fails as well,
    and SHOULD use the closed error. Nothing hangs or ends as though all were well, but a stream that the daemon ends in
    good order may end cleanly. When a single SSE stream is lost, what depends on it fails, or the stream is resumed with
    nothing missing.
- id: connected
  rule: >-
    `connected` is true after a call has succeeded. On ACP it is false after the connection dies and after `dispose`. On
    REST, which has no state, it is true up to `dispose`, and unspecified from then. `type` is the transport's name.
- id: dispose
  rule: >-
    `dispose` may be called twice, and before any use. On ACP it fails pending and later calls with the closed error, ends
    subscriptions, and SHOULD release the sockets. On REST it need not do anything.
- id: fallback
  rule: >-
    After a failure, a plain transport neither changes wire nor sends a caller's request again. The consumer is the one to
    fall back, and can: after a drop, a new REST transport loads the session, sees the history, and receives live events.
- id: negotiate
  feature: negotiate
  rule: >-
    Negotiation reads `transports` in `/capabilities` and picks the best one that does work: `acp-ws` over `acp-http` over
    `rest`. It moves on when an upgrade or an initialize is refused or stalls, or when the field is missing. It
    understands the spellings `rest+sse` and `acp-http+sse`, and SHOULD understand `rest` and `acp-http`.
- id: auto-reconnect
  feature: auto-reconnect
  rule: >-
    After a closed error the wrapper builds the preferred transport again, or else REST: once, no matter how many callers
    failed, and not at all after `dispose`. `type` and `supportsReplay` are those of the transport in use. A prompt that
    may have arrived is not sent again, and a gap in events is not hidden. Loading the session is left to the caller.
- id: client-prompt
  feature: client
  rule: >-
    On every transport, the client's `prompt` returns the `stopReason` of the turn, or an error if the turn failed. After a
    202 it waits for the `turn_complete` or `turn_error` that has its `promptId`, which may have come before the 202. An
    abort rejects it as aborted and cancels the turn, also after a 202. Aborting a queued prompt SHOULD remove that prompt
    and spare the running turn.
