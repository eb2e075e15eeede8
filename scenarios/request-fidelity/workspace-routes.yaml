name: The daemon gets every path, query and body value, once
clause: request-fidelity
rule: 1
each:
  create-agent:
    request: POST /workspace/agents
    op: create-agent
    body: &agent {name: probe, description: A probe, systemPrompt: Answer briefly and stop., scope: workspace, tools: [read_file]}
    params: *agent
  escaped-path: {request: GET /workspace/agents/caf%C3%A9%2520x, op: get-agent, body: null, params: {agentType: café%20x}}
  query-on-delete: {request: DELETE /workspace/agents/probe?scope=workspace, op: delete-agent, body: null, params: {agentType: probe, scope: workspace}}
  escaped-query: {request: GET /stat?path=a%20b%26c%3Dd%2B%C3%A9.txt, op: stat, body: null, params: {path: a b&c=d+é.txt}}
  plus-is-space: {request: GET /glob?pattern=a+b*, op: glob, body: null, params: {pattern: a b*}}
  numeric-query: {request: GET /file?path=README.md&line=2&limit=5, op: read-file, body: null, params: {path: README.md, line: 2, limit: 5}}
  zero: {request: GET /file/bytes?path=README.md&offset=0&maxBytes=4, op: read-file-bytes, body: null, params: {offset: 0, maxBytes: 4}}
  value-mid-path: {request: GET /workspace/mcp/docs/tools, op: mcp-tools, body: null, params: {serverName: docs}}
  list-directory: {request: GET /list?path=src, op: list-directory, body: null, params: {path: src}, edition: 3}
  list-sessions: {request: GET /workspace/%2Fworkspace/sessions?cursor=2, op: list-sessions, body: null, params: {workspaceCwd: /workspace, cursor: "2"}, edition: 3}
steps:
  - call: {request: $request, body: $body, status: any}
  - daemon.saw: {op: $op, wire: $transport, params: $params}
  - daemon.saw: {op: $op, times: 1}
