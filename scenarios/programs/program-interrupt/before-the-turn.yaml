name: A program ends at SIGINT while it waits for its session
clause: program-interrupt
rule: 2
setup:
  - daemon.hold: new-session
  - program.start: HANG
  - daemon.saw: new-session
steps:
  - program.interrupt
  - program.ends: any
