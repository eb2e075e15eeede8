name: A folder without sessions has an empty list
clause: agent-sessions
rule: 10
transports: acp
setup:
  - connect: {as: main}
  - assume: {that: agent, is: {agentCapabilities: {sessionCapabilities: {list: {}}}}, or: the agent can't list sessions}
  - newSession: {as: s, listen: false}
steps:
  - ask: {acp: session/list, params: {cwd: $workspace/$unique}, reply: {sessions: []}}
