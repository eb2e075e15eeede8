name: An agent's restrictions and its scope count only on REST
clause: x-scripting
rule: 1
transports: acp
daemon: {}
setup:
  - http:
      request: POST /workspace/agents
      body: {name: helper, scope: global, description: Helps, systemPrompt: Help with anything., disallowedTools: [write_file], approvalMode: plan}
  - ask:
      acp: _qwen/workspace/agents/create
      params: {name: helper, scope: workspace, description: Helps, systemPrompt: Help with anything., disallowedTools: [write_file], approvalMode: plan}
steps:
  - http: {request: GET /workspace/agents/helper?scope=global, reply: {disallowedTools: [write_file], approvalMode: plan}}
  - ask: {acp: _qwen/workspace/agents/get, params: {agentType: helper, scope: global}, reply: {level: project}}
  - heard: {to: _qwen/workspace/agents/get, each: {text: {$not: {$matches: disallowedTools|approvalMode}}}}
