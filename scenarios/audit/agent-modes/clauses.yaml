clauses:
  - id: agent-modes
    from: acp
    rules:
      1:
        text: "`session/set_mode` accepts a mode that the session offers."
        breach: Setting a mode that the session offers fails
        fix: >-
          Accept the id of every mode in `availableModes`, the current one too, and answer with a result that fits
          `SetSessionModeResponse`.
        basis: spec
        cites: {acp/session-modes: Setting the current mode, acp/schema: SetSessionModeResponse}
      2:
        text: "`session/set_config_option` answers with all the options, and their current values."
        breach: Setting a config option doesn't return the updated options
        fix: >-
          Apply `session/set_config_option` first, then answer with the full `configOptions` in ACP's form, each with
          its `currentValue`.
        basis: spec
        cites: {acp/session-config-options: Setting a Config Option, acp/schema: SetSessionConfigOptionResponse}
      3:
        text: An unknown mode, option or value SHOULD get -32602.
        breach: An unknown mode, option or value doesn't get error -32602
        fix: >-
          Check `modeId`, `configId` and `value` against what the session offers, and answer anything else with -32602.
        level: should
        basis: advice
        note: >-
          ACP has the client choose from what the session offers, and doesn't say what the agent answers otherwise.
          JSON-RPC defines this code for invalid parameters.
