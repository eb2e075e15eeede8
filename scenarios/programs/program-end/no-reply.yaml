name: A program gives up on a request that is never answered
clause: program-end
rule: 3
long: true
steps:
  - daemon.hold: new-session
  - program.start: SAY_HELLO
  - program.ends: any
    withinMs: 180000
