name: A transport is connected after a successful call, also when an error came before it
clause: connected
setup:
  - call: {request: GET /workspace/agents/a-$unique, status: any}
  - call: GET /workspace/agents
steps:
  - state: {connected: true}
