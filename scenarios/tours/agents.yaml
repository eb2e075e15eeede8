name: An agent is made, read and deleted
clause: tour
steps:
  - assume: {that: capabilities, is: {features: {$some: workspace_agents}}, or: the daemon has no agents}
  - assume: {that: token, is: {$not: ""}, or: a daemon without a token makes no agents}
  - ask:
      rest: POST /workspace/agents
      acp: _qwen/workspace/agents/create
      body: {name: tour-$unique, description: Does nothing, systemPrompt: Do nothing at all., scope: workspace}
  - ask: {rest: GET /workspace/agents, acp: _qwen/workspace/agents/list, status: any}
  - ask:
      rest: GET /workspace/agents/tour-$unique
      acp: _qwen/workspace/agents/get
      params: {agentType: tour-$unique}
      status: any
  - ask:
      rest: DELETE /workspace/agents/tour-$unique?scope=workspace
      acp: _qwen/workspace/agents/delete
      params: {agentType: tour-$unique, scope: workspace}
      status: any
