name: The list of sessions fits the schema
clause: agent-sessions
rule: 9
transports: acp
setup:
  - connect: {as: main}
  - assume: {that: agent, is: {agentCapabilities: {sessionCapabilities: {list: {}}}}, or: the agent can't list sessions}
  - newSession: {as: s, listen: false}
steps:
  - ask: {acp: session/list, params: {}, acpSchema: true}
