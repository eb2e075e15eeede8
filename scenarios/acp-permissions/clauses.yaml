clauses:
  - id: acp-permissions
    from: acp
    rules:
      1:
        text: A typed client's handler gets each permission request, with its tool call and its options.
        breach: A permission request doesn't reach its handler whole
        fix: >-
          Hand the handler the whole `toolCall` and every option, those of kind `allow_always` and `reject_always` too.
        harm: data
        edition: 2
        basis: advice
        note: >-
          ACP defines messages, and not a library's interface. If a part of the request is lost, the user decides
          without it.
      2:
        text: What the handler returns goes back once, under the request's own id.
        breach: A permission answer is missing, repeated or has the wrong id or value
        fix: >-
          Send the handler's result once, with the request's own `id` in the same JSON type: a number stays a number,
          also 0, and a string a string.
        harm: hang
        edition: 2
        basis: spec
        cites: {acp/tool-calls: Requesting Permission, json-rpc: "5"}
      3:
        text: A handler that throws SHOULD cause an error or `cancelled` as the answer, and end nothing.
        breach: A permission handler that throws isn't answered for safely
        fix: >-
          Catch what the handler throws, answer with a JSON-RPC error or the outcome `cancelled`, never with an option,
          and keep the connection.
        reliesOn: acp-permissions.2
        level: should
        edition: 2
        basis: advice
        note: JSON-RPC demands some answer to every request. Which answer, and that nothing ends, is our advice.
      4:
        text: A handler that waits SHOULD hold up no update, no call and no other request.
        breach: A waiting permission handler blocks other messages
        fix: >-
          Run each permission handler in a task of its own, so that reading, sending and callbacks go on while it waits.
        reliesOn: acp-permissions.2
        harm: hang
        level: should
        edition: 2
        basis: advice
        note: >-
          A user may take minutes to decide, and may want to cancel meanwhile. ACP doesn't say how a library runs its
          handlers.
      5:
        text: A permission request SHOULD reach the handler, and be answered, while a call that sets up a session is pending.
        breach: A permission request isn't answered while a session is being set up
        fix: >-
          Keep handling the agent's requests while `session/new` or `session/load` is pending; don't queue them behind
          its reply.
        harm: hang
        level: should
        edition: 3
        basis: advice
        note: An agent that waits for the answer before it replies would otherwise wait for ever. qwen's daemon never asks then.
