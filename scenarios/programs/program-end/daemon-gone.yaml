name: A program gives up on a daemon that never comes back
clause: program-end
rule: 3
long: true
each:
  refused: {outage: refuse, how: reset}
  dead-path: {outage: stall, how: black-hole}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.reach: $outage
  - daemon.sever: $how
  - program.ends: any
    withinMs: 180000
