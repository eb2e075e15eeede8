name: The agent gets the params that the caller gave
clause: acp-calls
rule: 1
typed: only
transports: acp
each:
  new-session:
    method: session/new
    params: {cwd: /workspace/a b, mcpServers: [], _meta: {trace: t1}}
  stdio-server:
    method: session/new
    params: {mcpServers: [{name: docs, command: /bin/docs, args: [--stdio, ""], env: [{name: MODE, value: quiet}]}]}
  http-server:
    method: session/new
    params: {mcpServers: [{type: http, name: docs, url: "http://127.0.0.1:9/mcp", headers: [{name: X-Team, value: a}]}]}
  authenticate: {method: authenticate, params: {methodId: openai}}
  list: {method: session/list, params: {cwd: /workspace, cursor: page-2}}
  load: {method: session/load, params: {sessionId: $s, cwd: /workspace, mcpServers: []}}
  resume: {method: session/resume, params: {sessionId: $s, cwd: /workspace}}
  set-mode: {method: session/set_mode, params: {sessionId: $s, modeId: plan}}
  set-option: {method: session/set_config_option, params: {sessionId: $s, configId: mode, value: plan}}
  close: {method: session/close, params: {sessionId: $s}}
  extension: {method: _team/widgets/list, params: {shelf: 3, tags: [a, null]}}
  prompt: {method: session/prompt, params: {sessionId: $s, prompt: [{type: text, text: Hi}], _meta: {trace: t1}}, edition: 3}
  cancel: {method: session/cancel, params: {sessionId: $s, _meta: {trace: t1}}, edition: 3}
setup:
  - session: s
  - daemon.answer: {op: $method, with: {error: {}}, optional: true}
steps:
  - start: {as: c, request: $method, body: $params}
  - daemon.saw: {op: $method, body: $params}
