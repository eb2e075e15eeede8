name: An interrupted turn is no success
clause: program-interrupt
rule: 3
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - program.interrupt
  - program.ends: failure
