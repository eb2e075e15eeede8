name: Before a session is loaded, its stream opens or is not found
clause: http-transport
rule: 12
transports: acp-http
setup:
  - connect: {as: author}
  - assume: {that: agent, is: {agentCapabilities: {loadSession: true}}, or: the agent can't load sessions}
  - newSession: {by: author, as: s}
steps:
  # The RFD's diagram opens the stream first, but its text gives 404 for a session that the connection doesn't know.
  - listen: {session: $s, status: [200, 404]}
