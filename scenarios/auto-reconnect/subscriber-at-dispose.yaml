name: The closed error that dispose gives a subscriber rebuilds nothing
clause: auto-reconnect
rule: 2
edition: 3
transports: acp
setup:
  - transport: {via: auto-reconnect}
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - dispose
  - outlast: 100
  - call: {request: any, status: any, error: any}
  - daemon.saw: {op: initialize, times: 1}
