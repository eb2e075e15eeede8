# Edits that make the daemon meet the rules that it breaks. docs/contributing/mutants.md explains the keys.
# They work on the fake, which sorts the keys of its JSON, and on the real daemon, which doesn't.
mendings:
  - rules: [agent-errors.1]
    fix: An unknown session is not found
    down:
      '"code":-32602,("message":"(?:No session with id \\"|Session )([0-9a-f-]{36})(?:\\"| is not owned by this connection)")':
        '"code":-32002,$1,"data":{"sessionId":"$2"}'
  - rules: [agent-errors.2]
    fix: A text block without text is refused, as an empty prompt is
    after: agent-errors.3
    up: {'"prompt":\[\{"type":"text"\}\]': '"prompt":[]'}
  - rules: [agent-errors.3]
    fix: The methods that are served are advertised
    skips: [agent-errors/unadvertised.]
    down: {'"agentCapabilities":\{': '$0"sessionCapabilities":{"list":{},"resume":{},"close":{}},'}
  - rules: [agent-errors.3]
    fix: The methods that aren't advertised aren't served
    alternative: true
    up: {'"method":"session/(list|resume|close)"': '"method":"session/unknown"'}
  - rules: [agent-initialize.6]
    fix: The agent names itself
    down: {'"agentCapabilities":': '"agentInfo":{"name":"mended","version":"1"},$0'}
  - rules: [agent-initialize.7]
    fix: "`configOptions` isn't among ACP's own capabilities"
    down: {'"configOptions":true,': ''}
  - rules: [agent-sessions.2]
    fix: The modes have names
    after: agent-errors.3
    down: {'\{"id":("[\w-]+")\}': '{"id":$1,"name":$1}'}
  - rules: [agent-sessions.4]
    fix: A heartbeat starts the replay, and the load is answered after it
    only: 'upgrade: websocket'
    # The real daemon refuses a heartbeat that directly follows the load. It takes calls in order, so one that waits for
    # the disk goes between them.
    up:
      '^\{"id":(\d+)(,.*"method":"session/load".*"sessionId":("[^"]+").*)': |-
        {"id":"load $1"$2

        {"jsonrpc":"2.0","id":"pause","method":"_qwen/file/stat","params":{"path":"."}}

        {"jsonrpc":"2.0","id":"replay","method":"_qwen/session/heartbeat","params":{"sessionId":$3}}
    down: {'"id":"load (\d+)"': '"id":$1', '.*"id":"(pause|replay)".*': ''}
    late: '"id":"load '
    until: '"id":"replay"'
  - rules: [agent-sessions.10]
    fix: The list for another folder starts before the first session
    after: agent-errors.3
    up: {'("method":"session/list","params":\{)("cwd":"[^"]*/[0-9a-f-]{36}")': '$1"cursor":"1",$2'}
  - rules: [events-envelope.5]
    fix: An update's kind is also directly under `data`
    only: ^GET /session/[^/]+/events
    down: {'"data":\{("sessionId":"[^"]+","update":.*("sessionUpdate":"\w+"))': '"data":{$2,$1'}
  - rules: [events-envelope.5]
    fix: An update is the whole of `data`, as in the documents
    alternative: true
    skips: [events-updates/turn/rest]
    only: ^GET /session/[^/]+/events
    down: {'"data":\{"sessionId":"[^"]+","update":(.*"sessionUpdate":[^{}]*\})\}': '"data":$1'}
  - rules: [http-transport.10]
    fix: A POST that lacks its session's header is refused, as one without its connection's is
    only: '(?s)^POST /acp\n.*"method":"session/.*"sessionId":'
    unless: '\nacp-session-id:'
    up: {'\nacp-connection-id: .*': ''}
  - rules: [http-transport.11, http-transport.12]
    fix: A session that the connection doesn't know is not found
    only: ^GET /acp\n
    down: {'(?s)^403(.*Session not owned)': '404$1'}
  - rules: [jsonrpc.2]
    fix: A wide id passes through the daemon as a string
    up: {'"id":(\d{16,})': '"id":"wide $1"'}
    down: {'"id":"wide (\d+)"': '"id":$1'}
  - rules: [jsonrpc.8]
    fix: A batch is refused in JSON-RPC
    only: 'upgrade: websocket'
    down: {'^\{"error":"Batch.*': '{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"No batches"}}'}
  - rules: [qwen-parity.2]
    fix: A long name is cut short on ACP
    up: {'("metadata":\{"displayName":"[ !#-\[\]-~]{256})[^"]+': $1}
  - rules: [qwen-parity.3]
    fix: On ACP, `stat` has a `type`, and `glob` gives relative paths
    only: ^GET /acp\n
    down:
      '("result":\{(?:"path":"[^"]*",)?)"kind":("file"|"directory")': '$1"type":$2'
      '("matches":\[")[^"]*/workspace/': $1
  - rules: [qwen-parity.5]
    fix: An agent's `disallowedTools` pass through the daemon in its description
    up: {'(agents/create".*"description":"[^"]*)","disallowedTools":\["(\w+)"\]': '$1, without $2"'}
    down: {'("description":"[^"]*), without (\w+)"': '$1","disallowedTools":["$2"]'}
  - rules: [qwen-workspace.3]
    fix: Memory is a cell of the kind `runtime`
    only: ^GET /workspace/env
    down: {'"kind":"memory"': '"kind":"runtime"'}
  - rules: [qwen-workspace.4]
    fix: The model's address is left out
    only: ^GET /workspace/providers
    down: {',"baseUrl":"[^"]*"': ''}
  - rules: [rest-access.4]
    fix: A 401 has a challenge
    down: {'^401\n': "401\nwww-authenticate: Bearer\n"}
  - rules: [rest-discovery.6]
    fix: Every wire is advertised, in the proposal's spelling
    only: ^GET /capabilities
    down: {'"transports":\["rest"\]': '"transports":["rest+sse","acp-http+sse","acp-ws"]'}
  - rules: [rest-discovery.6]
    fix: Every wire is advertised, in the SDK's spelling
    alternative: true
    only: ^GET /capabilities
    down: {'"transports":\["rest"\]': '"transports":["rest","acp-http","acp-ws"]'}
  - rules: [rest-discovery.7]
    fix: An offer of HTTP/2 is ignored
    only: 'upgrade: h2c'
    up: {'\n(upgrade|connection|http2-settings): .*': ''}
  - rules: [rest-errors.4]
    fix: A body that can't be decoded is the client's error
    only: '\ncontent-encoding:|; charset='
    down: {'^500': '415'}
  - rules: [rest-errors.7]
    fix: An unknown `eventDetailMode` is refused on ACP, as an empty prompt is
    up: {'("params":\{)"eventDetailMode":"unheard-of","prompt":\[.*\]': '$1"prompt":[]'}
  - rules: [rest-files.5]
    fix: A time has no fraction
    down: {'("modifiedMs":\d+)\.\d+': $1}
  - rules: [turn-course.5]
    fix: A failed turn isn't announced as cancelled
    down: {'(?s)^.*"reason":"forward_failed".*': ''}
  - rules: [ws-transport.3]
    fix: The answer to an upgrade names its connection
    down: {'\nsec-websocket-accept: (.*)': "$0\nacp-connection-id: $1"}
  - rules: [ws-transport.6]
    fix: An upgrade of another path is answered as a plain request
    only: 'upgrade: websocket'
    unless: ^GET /acp\b
    up: {'\n(upgrade|connection): .*': ''}
  - rules: [ws-transport.8]
    fix: A binary frame is ignored
    up: {'(?s)^<binary>.*': ''}

unmendable:
  - rule: events-close.1
    cases: [events-close/announced/acp-http]
    reason: The daemon ends the stream before it writes the event, so the relay never learns why the session ended.
  - rule: events-close.3
    cases: [events-close/during-turn/acp-http, events-close/during-turn/acp-ws]
    reason: The daemon refuses to close the session. The relay would have to end the turn, wait, and ask again.
  - rule: http-transport.15
    cases: [http-transport/session-responses.close/acp-http]
    reason: The relay edits each stream by itself, and can't move a response to another.
  - rule: qwen-parity.3
    cases: [qwen-parity/files.bytes/acp-http, qwen-parity/files.bytes/acp-ws]
    reason: A regular expression can't turn a list of bytes into base64.
