# Each MUST, MUST NOT and REQUIRED of ACP's stable pages, of its transport RFD and of the proposal, in the documents'
# order, with the rules that check it or the reason why none does. A demand that a document repeats is listed each time.
# One that is only partly checked has two entries. `Introduction` is the text before a page's first heading.
acp/overview:
  - section: Argument requirements
    demand: An agent gives only absolute paths in the tool call for which it asks permission.
    rules: [agent-tools.3]
  - section: Argument requirements
    demand: Both sides give only absolute paths everywhere else.
    reason: Not checked yet, but for a client's `cwd`.
acp/initialization:
  - section: Introduction
    demand: The client calls `initialize`, with its version and capabilities, before it makes a session.
    rules: [lazy-init.2, acp-spec.1, acp-calls.1]
  - section: Introduction
    demand: The agent answers with the version that it chose, and with its capabilities.
    rules: [agent-initialize.1, agent-initialize.5]
  - section: Protocol version
    demand: Both sides settle on one version, and then keep to it.
    rules: [acp-spec.2, acp-calls.5, agent-initialize.3, agent-turn.2]
  - section: Version Negotiation
    demand: The client names the latest version that it supports.
    rules: [acp-spec.1]
  - section: Version Negotiation
    demand: The agent answers with the version that was asked for, if it supports that.
    rules: [agent-initialize.3]
  - section: Version Negotiation
    demand: The agent answers any other version with its own latest.
    rules: [agent-initialize.2, agent-initialize.3]
  - section: Capabilities
    demand: Both sides take a capability that is left out as one that is lacking.
    rules: [acp-spec.3, agent-tools.7]
  - section: Prompt capabilities
    demand: The agent takes text and resource links in a prompt.
    rules: [agent-turn.1, agent-turn.3]
  - section: Session Capabilities
    demand: The agent supports `session/new`, `session/prompt`, `session/cancel` and `session/update`.
    rules: [agent-sessions.1, agent-turn.1, agent-turn.2, agent-turn.4]
acp/authentication:
  - section: Advertising Authentication
    demand: The client calls `logout` only if the agent advertises it.
    reason: No scenario logs out.
  - section: Protocol-driven authentication
    demand: The client gives `authenticate` no method of the type `terminal`.
    reason: The application chooses the method, and the harness plays the application itself.
  - section: Terminal authentication
    demand: The client sends no `authenticate` for a login that runs in a terminal.
    reason: The application chooses the method, and the harness plays the application itself.
acp/session-setup:
  - section: Introduction
    demand: The client finishes initializing before it makes a session.
    rules: [lazy-init.2]
  - section: Creating a Session
    demand: The agent gives each new session an id of its own.
    rules: [agent-sessions.1]
  - section: Loading Sessions, Checking Support
    demand: The client looks for `loadSession` before it loads a session.
    rules: [acp-spec.3]
  - section: Loading Sessions, Checking Support
    demand: The client sends no `session/load` to an agent without that capability.
    rules: [acp-spec.3]
  - section: Loading a Session
    demand: The client loads a session by `session/load`, with its id, `mcpServers` and `cwd`.
    rules: [acp-spec.4, acp-calls.5]
  - section: Loading a Session
    demand: The agent replays the user's messages and its own as updates.
    rules: [agent-sessions.3]
  - section: Loading a Session
    demand: The agent leaves nothing of the conversation out of that replay.
    reason: Not checked yet. The cases load one turn, and look for one chunk from each side.
  - section: Loading a Session
    demand: The agent answers `session/load` once the replay is over.
    rules: [agent-sessions.4]
  - section: Resuming Sessions, Checking Support
    demand: The client looks for `sessionCapabilities.resume` before it resumes a session.
    reason: Not checked yet. qwen-code's daemon serves the method without advertising it.
  - section: Resuming Sessions, Checking Support
    demand: The client sends no `session/resume` to an agent without that capability.
    reason: Not checked yet. qwen-code's daemon serves the method without advertising it.
  - section: Resuming a Session
    demand: The client resumes a session by `session/resume`, with its id, MCP servers and `cwd`.
    rules: [acp-calls.1, acp-calls.5]
  - section: Resuming a Session
    demand: The agent replays no history before it answers `session/resume`.
    rules: [agent-sessions.6]
  - section: Closing Active Sessions, Checking Support
    demand: The client looks for `sessionCapabilities.close` before it closes a session.
    reason: Not checked yet. qwen-code's daemon serves the method without advertising it.
  - section: Closing Active Sessions, Checking Support
    demand: The client sends no `session/close` to an agent without that capability.
    reason: Not checked yet. qwen-code's daemon serves the method without advertising it.
  - section: Closing a Session
    demand: The client closes a session by `session/close`, with its id.
    rules: [acp-calls.1, acp-calls.5]
  - section: Closing a Session
    demand: The agent cancels the work of a session that is closed.
    rules: [agent-sessions.7]
  - section: Closing a Session
    demand: The agent then frees that session's resources.
    reason: It can't be seen from outside the agent.
  - section: Additional Workspace Roots
    demand: The client gives only absolute paths in `additionalDirectories`.
    reason: No scenario uses additional roots.
  - section: Additional Workspace Roots
    demand: The client sends `additionalDirectories` only if the agent advertises them.
    reason: No scenario uses additional roots.
  - section: Working Directory
    demand: The client gives an absolute path as `cwd`.
    rules: [acp-spec.4]
  - section: Working Directory
    demand: The agent works in the session's `cwd`, wherever it was started itself.
    reason: Not checked yet.
  - section: Working Directory
    demand: The agent resolves relative paths against `cwd`.
    reason: Not checked yet.
  - section: Working Directory
    demand: The agent counts `cwd` among the session's roots.
    reason: Not checked yet.
  - section: MCP Servers
    demand: The agent supports MCP's stdio transport.
    reason: The audit doesn't have a daemon start an MCP server.
  - section: Stdio Transport
    demand: The agent can connect to an MCP server on stdio.
    reason: The audit doesn't have a daemon start an MCP server.
  - section: Checking Transport Support
    demand: The client looks at `mcpCapabilities` before it names an MCP server on HTTP or SSE.
    reason: Not checked yet.
acp/session-list:
  - section: Introduction
    demand: The client finishes initializing before it lists sessions.
    rules: [lazy-init.2]
  - section: Checking Support
    demand: The client looks for `sessionCapabilities.list` before it lists sessions.
    reason: Not checked yet. qwen-code's daemon serves the method without advertising it.
  - section: Checking Support
    demand: The client sends no `session/list` to an agent without that capability.
    reason: Not checked yet. qwen-code's daemon serves the method without advertising it.
  - section: Listing Sessions
    demand: The agent answers with a list of sessions.
    rules: [agent-sessions.9]
  - section: Listing Sessions
    demand: The client takes a listed session's additional roots as they stand, and adds none from elsewhere.
    reason: It binds the application, which the harness plays itself.
  - section: Listing Sessions
    demand: The agent gives an empty list when no session matches.
    rules: [agent-sessions.10]
  - section: Pagination
    demand: The client stops paging when there is no `nextCursor`.
    reason: It binds the application, which the harness plays itself.
  - section: Pagination
    demand: The client doesn't read, change or store a cursor.
    reason: >-
      It binds the application. `acp-calls.1` and `acp-calls.2` check only that a typed client passes a cursor on
      unchanged.
acp/session-delete:
  - section: Introduction
    demand: The client finishes initializing, and learns that the agent can delete sessions, before it deletes one.
    reason: Not checked yet.
  - section: Checking Support
    demand: The client looks for `sessionCapabilities.delete` before it deletes a session.
    reason: Not checked yet.
  - section: Checking Support
    demand: The client sends no `session/delete` to an agent without that capability.
    reason: Not checked yet.
acp/prompt-turn:
  - section: Introduction
    demand: The client initializes before it prompts.
    rules: [lazy-init.2]
  - section: Introduction
    demand: The client sets a session up before it prompts.
    reason: It binds the application, which the harness plays itself.
  - section: User Message
    demand: The client puts only the kinds of content in a prompt that the agent advertises.
    reason: Not checked yet.
  - section: Check for Completion
    demand: The agent answers a prompt with a stop reason when its turn ends.
    rules: [agent-turn.1, agent-tools.5]
  - section: Cancellation
    demand: The client that cancels a turn answers its open permission requests as `cancelled`.
    rules: [acp-spec.5]
  - section: Cancellation
    demand: The agent answers a cancelled prompt with the stop reason `cancelled`.
    rules: [agent-turn.4]
  - section: Cancellation
    demand: The agent doesn't let the abort of its own work surface as an error.
    rules: [agent-turn.4]
  - section: Cancellation
    demand: The agent sends a cancelled turn's last updates before it answers the prompt.
    rules: [agent-turn.5]
acp/content:
  - section: Text Content
    demand: The agent takes text blocks in a prompt.
    rules: [agent-turn.1]
acp/tool-calls:
  - section: Requesting Permission
    demand: The client answers a permission request as `cancelled` when its turn is cancelled.
    rules: [acp-spec.5]
acp/elicitation:
  - section: User interaction requirements
    demand: The client shows which agent asks, guards the user's privacy, and lets the user decline or cancel.
    reason: It binds a user interface, which the harness doesn't see.
  - section: User interaction requirements
    demand: The client lets the user check and change a form before it is sent.
    reason: It binds a user interface, which the harness doesn't see.
  - section: User interaction requirements
    demand: The client shows a URL's host, and asks before it goes there.
    reason: It binds a user interface, which the harness doesn't see.
  - section: Checking support
    demand: The agent asks in no mode that the client hasn't advertised.
    reason: Not checked yet. `agent-tools.7` would see such a request, but its turn gives no cause for one.
  - section: Creating an elicitation
    demand: The agent ties an elicitation to the connection, and to the verified user if there is one.
    reason: No scenario uses elicitation.
  - section: Form mode
    demand: The agent asks for no secret in a form.
    reason: No scenario uses elicitation.
  - section: Form mode
    demand: The agent uses a URL for anything sensitive.
    reason: No scenario uses elicitation.
  - section: Form mode
    demand: The agent doesn't use a form instead when the client lacks the URL mode.
    reason: No scenario uses elicitation.
  - section: URL mode
    demand: The agent keeps credentials that it got through a URL out of ACP, and away from the client and the model.
    reason: No scenario uses elicitation.
  - section: Responses
    demand: The agent doesn't count on an elicitation's success.
    reason: No scenario uses elicitation.
  - section: Responses
    demand: The agent copes with one that is declined, is cancelled or fails.
    reason: No scenario uses elicitation.
  - section: URL completion
    demand: The agent gives a connection's open URL elicitations distinct ids.
    reason: No scenario uses elicitation.
  - section: URL completion
    demand: The client reads no meaning into such an id.
    reason: No scenario uses elicitation.
  - section: URL completion
    demand: The agent reports completion only to the client that it asked, and under the same id.
    reason: No scenario uses elicitation.
  - section: URL completion
    demand: The client ignores a completion whose id is unknown or already done.
    reason: No scenario uses elicitation.
  - section: URL security
    demand: Each side that has the URL mode keeps this section's rules.
    reason: No scenario uses elicitation.
  - section: URL security
    demand: The agent puts no credential, personal data or ready-made access in the URL.
    reason: No scenario uses elicitation.
  - section: URL security
    demand: The client neither fetches nor opens the URL until the user agrees.
    reason: It binds a user interface, which the harness doesn't see.
  - section: URL security
    demand: The client shows the whole URL before it asks.
    reason: It binds a user interface, which the harness doesn't see.
  - section: URL security
    demand: The client opens the URL where neither it nor the model can see the page or the input.
    reason: It binds a user interface, which the harness doesn't see.
  - section: URL security
    demand: The agent makes sure that the user who finishes the interaction is the one who began it.
    reason: No scenario uses elicitation.
acp/file-system:
  - section: Checking Support
    demand: The agent looks at the client's capabilities before it uses the client's files.
    rules: [agent-tools.7]
  - section: Checking Support
    demand: The agent calls no `fs/` method that the client hasn't advertised.
    rules: [agent-tools.7]
  - section: Writing Files
    demand: The client creates a file that it is asked to write, if there is none.
    reason: It binds the application, which the harness plays itself.
acp/cancellation:
  - section: "$/cancel_request Notification"
    demand: A side that supports `$/cancel_request` still answers the request, with a result or with -32800.
    reason: Not checked yet. Support is optional, and no capability announces it.
acp/terminals:
  - section: Checking Support
    demand: The agent looks at the client's capabilities before it uses a terminal.
    reason: Not checked yet. `agent-tools.7` would see such a call, but its turn runs no command.
  - section: Checking Support
    demand: The agent calls no `terminal/` method if the client hasn't advertised them.
    reason: Not checked yet. `agent-tools.7` would see such a call, but its turn runs no command.
  - section: Executing Commands
    demand: The client cuts a terminal's output only between characters.
    reason: It binds the application, which the harness plays itself.
  - section: Executing Commands
    demand: The agent releases a terminal that it no longer needs.
    reason: The audit's client offers no terminals.
  - section: Killing Commands
    demand: The agent also releases a terminal whose command it has killed.
    reason: The audit's client offers no terminals.
acp/agent-plan:
  - section: Updating Plans
    demand: The agent sends the whole plan in each update.
    reason: Only the agent knows its whole plan, and it may drop entries.
  - section: Updating Plans
    demand: The client replaces its plan with each update.
    reason: It binds the application, which the harness plays itself.
acp/session-config-options:
  - section: Boolean Config Options
    demand: The agent offers a boolean option only to a client that advertises support for it.
    reason: Not checked yet.
  - section: Option Categories
    demand: Neither side needs an option's category in order to work.
    reason: Not checked yet.
  - section: Option Categories
    demand: The client copes with a category that is missing or unknown.
    reason: Not checked yet.
  - section: Default Values and Graceful Degradation
    demand: The agent gives each option a value from the start.
    rules: [agent-sessions.2]
  - section: Setting a Config Option
    demand: The agent answers a change with a list of options that shows the new value.
    rules: [agent-modes.2]
  - section: Setting a Config Option
    demand: The agent has all the other options in that list too.
    reason: Not checked yet.
acp/extensibility:
  - section: The _meta Field
    demand: An agent adds no field of its own to `agentCapabilities`, or to the envelope of a response.
    rules: [agent-initialize.7, jsonrpc.3]
  - section: The _meta Field
    demand: Neither side adds a field of its own to any other of ACP's types.
    reason: Not checked yet. The schema allows unknown fields, which may come from a later release.
  - section: Custom Requests
    demand: Each side answers a custom request, under that request's id.
    rules: [acp-spec.6, jsonrpc.1]
acp/transports:
  - section: Introduction
    demand: A client writes its messages in UTF-8.
    rules: [data-fidelity.1]
  - section: Introduction
    demand: An agent writes its messages in UTF-8.
    rules: [jsonrpc.1]
  - section: stdio
    demand: Neither side puts a line break inside a message.
    reason: Only HTTP and WebSocket are checked, and not stdio.
  - section: stdio
    demand: The agent writes only ACP's messages to its stdout.
    reason: Only HTTP and WebSocket are checked, and not stdio.
  - section: stdio
    demand: The client writes only ACP's messages to the agent's stdin.
    reason: Only HTTP and WebSocket are checked, and not stdio.
  - section: Custom Transports
    demand: Whoever adds a transport keeps JSON-RPC's format and ACP's lifecycle on it.
    rules: [jsonrpc.3, jsonrpc.8, ws-transport.7, lazy-init.2]
acp/transport-rfd:
  - section: Elevator pitch
    demand: A client supports both HTTP and WebSocket.
    reason: A driver names its wires, and is judged on those alone.
  - section: Adds an HTTP Transport
    demand: Both sides use HTTP/2 for the HTTP transport.
    reason: Not checked yet. The harness speaks only HTTP/1.1.
  - section: Requires cookie support on HTTP transports
    demand: The client keeps and returns the server's cookies on the HTTP transport.
    rules: [acp-transport.3]
  - section: Requires cookie support on HTTP transports
    demand: The client does so on WebSocket too.
    reason: Not checked yet.
  - section: Requires cookie support on HTTP transports
    demand: The client sends those cookies with the connection's later requests.
    rules: [acp-transport.3]
  - section: Content Negotiation and Validation
    demand: The client labels a POST as JSON, and the server gives 415 otherwise.
    rules: [acp-transport.1, http-transport.5]
  - section: Content Negotiation and Validation
    demand: The client's GET accepts an event stream, and the server gives 406 otherwise.
    rules: [acp-transport.1, http-transport.6]
  - section: Content Negotiation and Validation
    demand: The client names both the connection and the session in the headers of a POST about a session.
    rules: [acp-transport.1, acp-transport.2]
  - section: Content Negotiation and Validation
    demand: The client names the connection in a GET that is no upgrade.
    rules: [acp-transport.1]
  - section: Content Negotiation and Validation
    demand: Both sides use HTTP/2 for the HTTP transport.
    reason: Not checked yet. The harness speaks only HTTP/1.1.
  - section: Deviations from MCP Streamable HTTP
    demand: A client supports WebSocket.
    reason: A driver names its wires, and is judged on those alone.
  - section: Deviations from MCP Streamable HTTP
    demand: The client handles cookies while the connection lasts.
    rules: [acp-transport.3]
  - section: Why add WebSocket support?
    demand: A client supports WebSocket, so that a server needs nothing else.
    reason: A driver names its wires, and is judged on those alone.
proposal:
  - section: "2.1"
    demand: A transport's response has `json`, `text`, `ok`, `status`, `headers.get` and a body that can be cancelled.
    rules: [response-api.1, response-api.3, response-api.4]
  - section: "2.1"
    demand: A transport's response has the right HTTP status.
    rules: [status-fidelity.1, status-fidelity.2, status-fidelity.3, status-fidelity.4]
  - section: "2.1"
    demand: A transport keeps the shape of the daemon's error bodies.
    rules: [error-body.1, error-body.2]
  - section: "2.1"
    demand: A transport cancels an aborted prompt on the wire.
    rules: [abort-prompt.1, abort-prompt.2, abort-prompt.3]
  - section: "2.1"
    demand: A transport's event ids, where there are any, are integers that rise.
    rules: [monotonic-ids.1]
  - section: "2.1"
    demand: A transport yields a session's events and the workspace's in one stream, whatever their type.
    rules: [event-delivery.1]
  - section: "2.1"
    demand: A transport ends only the subscription that is aborted, and keeps its connection.
    rules: [abort-subscription.1, abort-subscription.2]
  - section: "2.1"
    demand: A transport fails each open subscription with the closed error when its connection dies.
    rules: [closed-fan-out.1]
  - section: "2.1"
    demand: A transport applies `connectTimeoutMs` only while it connects.
    rules: [connect-timeout.1, connect-timeout.2]
  - section: "2.1"
    demand: A transport says whether it can replay from `lastEventId`.
    rules: [replay.1]
  - section: "2.1"
    demand: A consumer that reconnects without replay catches up by `session/load`.
    reason: >-
      It binds the consumer, which the harness plays itself. `replay.5` and `fallback.3` check that a transport lets it.
  - section: "2.1"
    demand: A consumer catches up by `session/load` when `supportsReplay` is false.
    reason: >-
      It binds the consumer, which the harness plays itself. `replay.5` and `fallback.3` check that a transport lets it.
