clauses:
  - id: acp-updates
    from: acp
    rules:
      1:
        text: A typed client calls back with each kind of update, and with all that ACP defines in it.
        edition: 2
        source: https://agentclientprotocol.com/protocol/schema
      2:
        text: The updates that come before a reply SHOULD reach the callback before the call returns.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/prompt-turn
      3:
        text: Updates that come after a cancel SHOULD still reach the callback.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/prompt-turn
      4:
        text: An update that a typed client can't read SHOULD end nothing.
        level: should
        edition: 2
        source: JSON-RPC 2.0 4.1
      5:
        text: A field that a typed client doesn't know SHOULD NOT cost the update that holds it.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/protocol/initialization
