name: A closed session takes no prompt
clause: agent-sessions
rule: 8
# Over HTTP, the refusal may be meant for a stream that has ended.
transports: acp-ws
setup:
  - connect: {as: main}
  - assume: {that: agent, is: {agentCapabilities: {sessionCapabilities: {close: {}}}}, or: the agent can't close sessions}
  - newSession: s
steps:
  - ask: {acp: session/close, session: $s, acpSchema: true}
  - ask: {acp: session/prompt, session: $s, params: {prompt: [{type: text, text: Say hello and use no tools. SAY_HELLO}]}, rpcError: {}}
