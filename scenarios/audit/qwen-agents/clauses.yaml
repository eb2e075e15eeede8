clauses:
  - id: qwen-agents
    from: qwen
    rules:
      1:
        text: An agent SHOULD be there to read and to list from its creation until its deletion, on every wire.
        breach: A workspace agent isn't created, read, listed or deleted faithfully
        fix: >-
          Store a new agent's `name`, `description` and `systemPrompt`, return and list it until it is deleted, and on
          REST answer 201 and 204.
        harm: data
        level: should
        basis: advice
        observed: It does so. The documents name these routes, and don't describe them.
      2:
        text: A second agent of the same name SHOULD be refused, with 409 `agent_already_exists` on REST.
        breach: A second agent of the same name isn't refused as a conflict
        fix: >-
          Check for the name before you write an agent, and refuse a duplicate with 409 `agent_already_exists`, or with
          an error on ACP.
        harm: data
        level: should
        basis: advice
        observed: It does so.
      3:
        text: An unknown agent SHOULD give 404 `agent_not_found`.
        breach: An unknown agent doesn't give 404 `agent_not_found`
        fix: Answer a GET or DELETE of an agent that doesn't exist with 404 and the `code` `agent_not_found`.
        level: should
        basis: advice
        observed: It does so.
