clauses:
  - id: acp-calls
    from: acp
    rules:
      1:
        text: Each call of a typed client is one message, with the params that its caller gave.
        edition: 2
        source: https://agentclientprotocol.com/protocol/schema
      2:
        text: A typed client returns the agent's result, with all that ACP defines in it.
        edition: 2
        source: https://agentclientprotocol.com/protocol/schema
      3:
        text: A typed client reports a JSON-RPC error with its code, message and data, and goes on working.
        edition: 2
        source: JSON-RPC 2.0 5.1
      4:
        text: A field that a typed client doesn't know SHOULD NOT fail the call whose result holds it.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/initialization
      5:
        text: Every message whose method ACP defines SHOULD fit ACP's schema.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/schema
      6:
        text: A typed client sends `session/cancel` once, as a notification.
        edition: 2
        source: https://agentclientprotocol.com/protocol/prompt-turn
      7:
        text: After a cancel, a typed client's prompt returns the stop reason `cancelled`, and the session goes on.
        edition: 2
        source: https://agentclientprotocol.com/protocol/prompt-turn
