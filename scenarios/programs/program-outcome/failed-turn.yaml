name: A turn whose model fails is no success
clause: program-outcome
rule: 1
steps:
  - program.start: MODEL_FAIL
  - program.listens: s
  - program.ends: failure
