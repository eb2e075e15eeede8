clauses:
  - id: acp-spec
    from: acp
    rules:
      1:
        text: "`initialize` SHOULD name protocol version 1."
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/initialization
      2:
        text: A daemon that answers with another version SHOULD get no call.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/initialization
      3:
        text: "`session/load` SHOULD be sent only if the daemon offers `loadSession`."
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/session-setup
      4:
        text: "`session/new` and `session/load` SHOULD carry `cwd` and `mcpServers`."
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/session-setup
      5:
        text: After a cancel, that session's open permission requests, and no others, SHOULD be answered as `cancelled`.
        level: should
        edition: 2
        source:
          - https://agentclientprotocol.com/protocol/prompt-turn
          - https://github.com/assistant-ui/assistant-ui/pull/6027
      6:
        text: A request with an unknown method SHOULD be answered with -32601.
        level: should
        edition: 2
        source: JSON-RPC 2.0 5.1
      7:
        text: A notification with an unknown method SHOULD end nothing, and get no answer.
        level: should
        edition: 2
        source: JSON-RPC 2.0 4.1
