clauses:
  - id: event-shape
    from: qwen
    rules:
      1:
        text: >-
          An event's `v`, `type` and `data` are those that REST gives for it, apart from what the daemon itself varies
          by wire: `promptId`, `_meta` and `originatorClientId` on the envelope, and `availableSkillDetails`.
        breach: An event's `v`, `type` or `data` isn't what REST gives
        fix: >-
          Build REST's envelope: `v` 1, its event name (`session_update` for updates), and its `data` with no key or
          falsy value added, dropped or unwrapped.
        harm: data
        basis: spec
        cites: {proposal: "1.3, 7"}
