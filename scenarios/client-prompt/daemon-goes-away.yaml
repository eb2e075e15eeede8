name: The client's prompt fails if the daemon goes away during the turn
clause: client-prompt
rule: 1
transports: rest
long: true
setup:
  - session: s
  - prompt: {as: turn, session: $s, text: HANG}
  - daemon.saw: prompt
  - daemon.saw: events
steps:
  - daemon.reach: refuse
  - daemon.sever: reset
  # The rule sets no time, and rule 7 asks a client to keep trying through a gateway's refusals.
  - await: {call: turn, error: any}
    withinMs: 120000
