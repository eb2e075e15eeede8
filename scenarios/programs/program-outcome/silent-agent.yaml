name: An agent may think for six seconds
clause: program-outcome
rule: 6
slow: true
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - outlast: 4000
  - daemon.finish: {session: $s}
  - program.ends: success
