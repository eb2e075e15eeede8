name: A request before initialize is refused
clause: agent-initialize
rule: 8
# Over HTTP there is no connection before initialize.
transports: acp-ws
setup:
  - connect: {as: main, handshake: false}
steps:
  # Every agent has this method, so it can't be refused as unknown.
  - ask: {acp: session/new, rpcError: {code: -32600}}
