name: The type names the transport, before and after use
clause: connected
steps:
  - state: {type: $transport}
  - call: {request: GET /workspace/agents, status: any}
  - state: {type: $transport}
