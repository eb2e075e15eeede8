clauses:
  - id: qwen-agents
    from: qwen
    rules:
      1:
        text: An agent SHOULD be there to read and to list from its creation until its deletion, on every wire.
        level: should
        basis: advice
        observed: It does so. The documents name these routes, and don't describe them.
      2:
        text: A second agent of the same name SHOULD be refused, with 409 `agent_already_exists` on REST.
        level: should
        basis: advice
        observed: It does so.
      3:
        text: An unknown agent SHOULD give 404 `agent_not_found`.
        level: should
        basis: advice
        observed: It does so.
