clauses:
  - id: agent-initialize
    from: acp
    rules:
      1:
        text: The result of `initialize` fits ACP's schema.
        basis: spec
        cites: {acp/schema: InitializeResponse}
      2:
        text: Asked for a protocol version that it lacks, the agent answers with one that it has.
        basis: spec
        cites: {acp/initialization: Version Negotiation}
      3:
        text: Asked for version 1, the agent answers with 1, or else with its latest version.
        basis: spec
        cites: {acp/initialization: Version Negotiation}
      4:
        text: >-
          `initialize` SHOULD succeed whether the client advertises no capabilities, or ones that the agent doesn't
          know.
        level: should
        basis: spec
        cites: {acp/initialization: Capabilities}
      5:
        text: The agent SHOULD state its capabilities, in `agentCapabilities`.
        level: should
        basis: spec
        cites: {acp/initialization: Agent Capabilities}
        note: The page's opening says MUST, but its section on them says SHOULD, and the schema makes the field optional.
      6:
        text: The agent SHOULD give its name and version, in `agentInfo`.
        level: should
        basis: spec
        cites: {acp/initialization: Implementation Information}
      7:
        text: A capability that ACP doesn't define SHOULD be advertised only under `_meta`.
        level: should
        basis: spec
        cites: {acp/extensibility: "Advertising Custom Capabilities, The _meta Field"}
        note: >-
          ACP even forbids custom fields at the root of its types. This only warns, since a field that the audit doesn't
          know may come from a later release of ACP.
      8:
        text: A request that comes before `initialize` SHOULD get -32600.
        level: should
        basis: advice
        note: >-
          ACP has the client send `initialize` first, and doesn't say what the agent does otherwise, so it may close the
          connection. An error tells the client's author what went wrong.
