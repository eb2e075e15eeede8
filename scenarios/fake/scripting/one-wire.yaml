name: A route names only its own wire
clause: x-scripting
rule: 3
transports: acp
setup:
  - connect: {as: main}
steps:
  - daemon.answer: {op: POST /workspace/agents, with: {result: route}}
  - daemon.answer: {op: POST /acp, with: {result: post}, optional: true}
  - http: {request: POST /workspace/agents, body: {}, status: 201, reply: route}
  - ask: {acp: _qwen/workspace/agents/create, rpcError: {code: -32602}}
    when: acp-ws
  - ask: {acp: _qwen/workspace/agents/create, reply: post}
    when: acp-http
