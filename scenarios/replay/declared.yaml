name: supportsReplay is true on the SSE wires, and false on WebSocket
clause: replay
each:
  supported: {transports: sse, supported: true, level: should}
  impossible: {transports: acp-ws, supported: false}
steps:
  - state: {supportsReplay: $supported}
