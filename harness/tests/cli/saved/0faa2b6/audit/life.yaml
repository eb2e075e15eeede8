name: An agent is made, read and deleted
clause: qwen-agents
rule: 1
setup:
  - assume: {that: capabilities, is: {features: {$some: workspace_agents}}, or: the daemon lacks workspace_agents}
steps:
  - ask:
      rest: POST /workspace/agents
      acp: _qwen/workspace/agents/create
      body: {scope: workspace, name: audit-$unique, description: A test, systemPrompt: Do nothing at all.}
      status: 201
  - ask:
      rest: GET /workspace/agents/audit-$unique
      acp: _qwen/workspace/agents/get
      params: {agentType: audit-$unique}
      reply: {name: audit-$unique, description: A test, systemPrompt: Do nothing at all.}
  - ask: {rest: GET /workspace/agents, acp: _qwen/workspace/agents/list, reply: {agents: {$some: {name: audit-$unique}}}}
  - ask:
      rest: DELETE /workspace/agents/audit-$unique
      acp: _qwen/workspace/agents/delete
      params: {agentType: audit-$unique}
      status: 204
  - ask:
      rest: GET /workspace/agents
      acp: _qwen/workspace/agents/list
      reply: {agents: {$each: {name: {$not: audit-$unique}}}}
