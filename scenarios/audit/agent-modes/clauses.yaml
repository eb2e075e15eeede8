clauses:
  - id: agent-modes
    from: acp
    rules:
      1:
        text: "`session/set_mode` accepts a mode that the session offers."
        basis: spec
        cites: {acp/session-modes: Setting the current mode, acp/schema: SetSessionModeResponse}
      2:
        text: "`session/set_config_option` answers with all the options, and their current values."
        basis: spec
        cites: {acp/session-config-options: Setting a Config Option, acp/schema: SetSessionConfigOptionResponse}
      3:
        text: An unknown mode, option or value SHOULD get -32602.
        level: should
        basis: advice
        note: >-
          ACP has the client choose from what the session offers, and doesn't say what the agent answers otherwise.
          JSON-RPC defines this code for invalid parameters.
