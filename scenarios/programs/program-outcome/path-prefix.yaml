name: The daemon's URL may have a path
clause: program-outcome
rule: 6
daemon: {prefix: /team/qwen}
steps:
  - program.start: SAY_HELLO
  - program.ends: success
