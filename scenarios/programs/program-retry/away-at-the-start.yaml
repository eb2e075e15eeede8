name: A program doesn't hammer a daemon that is away
clause: program-retry
rule: 1
slow: true
each:
  refused: {outage: refuse}
  bad-gateway: {outage: {gateway: {status: 502}}}
  unavailable: {outage: {gateway: {status: 503}}}
steps:
  - daemon.reach: $outage
  - program.start: HANG
  - daemon.attempts: {atLeast: 1, atMost: 30, withinMs: 3000}
