name: A call is refused
clause: tour
each:
  session: {rest: GET /session/$unique/context, acp: _qwen/session/context, params: {sessionId: $unique}}
  load: {rest: POST /session/$unique/load, acp: session/load, params: {sessionId: $unique}}
  agent: {rest: GET /workspace/agents/$unique, acp: _qwen/workspace/agents/get, params: {agentType: $unique}}
  file: {rest: "GET /file?path=$unique", acp: _qwen/file/read, params: {path: $unique}}
  unknown: {rest: GET /$unique, acp: _audit/unknown, params: {}}
steps:
  - ask: {rest: $rest, acp: $acp, params: $params, status: any, rpcError: {}}
