name: The agent describes itself
clause: agent-initialize
transports: acp
each:
  capabilities: {rule: 5, result: {agentCapabilities: {$type: object}}}
  name: {rule: 6, result: {agentInfo: {name: {$type: string}, version: {$type: string}}}}
  own-capabilities:
    rule: 7
    result:
      agentCapabilities:
        $oneOf:
          - $absent: true
          # The last three are in ACP's unstable schema.
          - $keys: [loadSession, promptCapabilities, mcpCapabilities, sessionCapabilities, auth, _meta,
                    providers, nes, positionEncoding]
setup:
  - connect: {as: main, handshake: false}
steps:
  - ask: {acp: initialize, params: {protocolVersion: 1, clientCapabilities: {}}, reply: $result}
