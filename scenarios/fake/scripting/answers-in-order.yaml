name: Answers apply in order on every wire, and perform nothing
clause: x-scripting
rule: 3
transports: acp
steps:
  - daemon.answer: {op: create-agent, with: {result: {n: 1}}, times: 2}
  - daemon.answer: {op: create-agent, with: {error: {status: 418}}, times: 2}
  - http:
      request: POST /workspace/agents
      body: &agent {name: helper, description: d, systemPrompt: Help with anything., scope: workspace}
      status: 201
      reply: {$exactly: {n: 1}}
  - ask: {acp: _qwen/workspace/agents/create, body: *agent, reply: {$exactly: {n: 1}}}
  - http: {request: POST /workspace/agents, body: *agent, status: 418, reply: {$exactly: {error: Internal error}}}
  - ask: {acp: _qwen/workspace/agents/create, body: *agent, rpcError: {code: -32603}}
  - http: {request: POST /workspace/agents, body: *agent, reply: {agent: {name: helper}}}
