clauses:
  - id: acp-permissions
    from: acp
    rules:
      1:
        text: A typed client's handler gets each permission request, with its tool call and its options.
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. If a part of the request is lost, the user decides
          without it.
      2:
        text: What the handler returns goes back once, under the request's own id.
        edition: 2
        basis: spec
        cites: {acp/tool-calls: Requesting Permission, json-rpc: "5"}
      3:
        text: A handler that throws SHOULD cause an error or `cancelled` as the answer, and end nothing.
        level: should
        edition: 2
        basis: advice
        note: JSON-RPC demands some answer to every request. Which answer, and that nothing ends, is our advice.
      4:
        text: A handler that waits SHOULD hold up no update, no call and no other request.
        level: should
        edition: 2
        basis: advice
        note: >-
          A user may take minutes to decide, and may want to cancel meanwhile. ACP doesn't say how a library runs its
          handlers.
      5:
        text: A permission request SHOULD reach the handler, and be answered, while a call that sets up a session is pending.
        level: should
        edition: 3
        basis: advice
        note: An agent that waits for the answer before it replies would otherwise wait for ever. qwen's daemon never asks then.
