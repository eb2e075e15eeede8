clauses:
  - id: agent-initialize
    from: acp
    rules:
      1:
        text: The result of `initialize` fits ACP's schema.
        breach: The result of `initialize` doesn't fit ACP's schema
        fix: >-
          Give each field of the result the name and type that it has in ACP's `InitializeResponse`, such as a boolean
          for `loadSession`.
        basis: spec
        cites: {acp/schema: InitializeResponse}
      2:
        text: Asked for a protocol version that it lacks, the agent answers with one that it has.
        breach: The agent doesn't counter an unknown protocol version with its own
        fix: >-
          When `initialize` asks for a `protocolVersion` that you lack, answer with your latest one, and not with an
          echo or an error.
        basis: spec
        cites: {acp/initialization: Version Negotiation}
      3:
        text: Asked for version 1, the agent answers with 1, or else with its latest version.
        breach: The agent answers protocol version 1 with neither 1 nor its latest
        fix: >-
          When `initialize` asks for `protocolVersion` 1, answer with 1 if you support it, and otherwise with your
          latest version.
        basis: spec
        cites: {acp/initialization: Version Negotiation}
      4:
        text: >-
          `initialize` SHOULD succeed whether the client advertises no capabilities, or ones that the agent doesn't
          know.
        breach: The agent refuses missing or unknown client capabilities
        fix: Treat `clientCapabilities` as optional, and ignore any field in it that you don't know.
        level: should
        basis: spec
        cites: {acp/initialization: Capabilities}
      5:
        text: The agent SHOULD state its capabilities, in `agentCapabilities`.
        breach: The result of `initialize` has no `agentCapabilities` object
        fix: Put your capabilities in an object named `agentCapabilities` in the result of `initialize`.
        level: should
        basis: spec
        cites: {acp/initialization: Agent Capabilities}
        note: The page's opening says MUST, but its section on them says SHOULD, and the schema makes the field optional.
      6:
        text: The agent SHOULD give its name and version, in `agentInfo`.
        breach: The agent doesn't give its name and version
        fix: Add `agentInfo`, with the strings `name` and `version`, to the result of `initialize`.
        level: should
        basis: spec
        cites: {acp/initialization: Implementation Information}
      7:
        text: A capability that ACP doesn't define SHOULD be advertised only under `_meta`.
        breach: A custom capability is advertised outside `_meta`
        fix: Move each field of `agentCapabilities` that ACP doesn't define into `agentCapabilities._meta`.
        level: should
        basis: spec
        cites: {acp/extensibility: "Advertising Custom Capabilities, The _meta Field"}
        note: >-
          ACP even forbids custom fields at the root of its types. This only warns, since a field that the audit doesn't
          know may come from a later release of ACP.
      8:
        text: A request that comes before `initialize` SHOULD get -32600.
        breach: A request before `initialize` doesn't get error -32600
        fix: >-
          Until `initialize` has come, answer every other request with error -32600, and don't just close the
          connection.
        level: should
        basis: advice
        note: >-
          ACP has the client send `initialize` first, and doesn't say what the agent does otherwise, so it may close the
          connection. An error tells the client's author what went wrong.
