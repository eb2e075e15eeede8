name: A made-up cursor is refused
clause: agent-errors
rule: 2
transports: acp
setup:
  - connect: {as: main}
  - assume: {that: agent, is: {agentCapabilities: {sessionCapabilities: {list: {}}}}, or: the agent can't list sessions}
steps:
  - ask: {acp: session/list, params: {cursor: not a cursor}, rpcError: {code: -32602}}
