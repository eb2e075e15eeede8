name: A program whose stream is lost doesn't hammer a daemon that is away
clause: program-retry
rule: 1
transports: sse
slow: true
each:
  refused: {outage: refuse}
  bad-gateway: {outage: {gateway: {status: 502}}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.reach: $outage
  - daemon.sever: close
  - daemon.attempts: {atMost: 30, withinMs: 3000}
