clauses:
  - id: acp-permissions
    from: acp
    rules:
      1:
        text: A typed client's handler gets each permission request, with its tool call and its options.
        edition: 2
        source: https://agentclientprotocol.com/protocol/tool-calls
      2:
        text: What the handler returns goes back once, under the request's own id.
        edition: 2
        source:
          - https://agentclientprotocol.com/protocol/tool-calls
          - JSON-RPC 2.0 5
      3:
        text: A handler that throws SHOULD cause an error or `cancelled` as the answer, and end nothing.
        level: should
        edition: 2
        source: JSON-RPC 2.0 5
      4:
        text: A handler that waits holds up no update, no call and no other request.
        edition: 2
        source: https://agentclientprotocol.com/protocol/prompt-turn
