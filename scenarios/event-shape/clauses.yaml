clauses:
  - id: event-shape
    from: qwen
    rules:
      1:
        text: >-
          An event's `v`, `type` and `data` are those that REST gives for it, apart from what the daemon itself varies
          by wire: `promptId`, `_meta` and `originatorClientId` on the envelope, and `availableSkillDetails`.
        basis: spec
        cites: {proposal: "1.3, 7"}
