name: A request isn't made again before Retry-After has passed
clause: program-retry
rule: 2
slow: true
# A program may ask for two streams at once.
each:
  session: {transports: sse, op: new-session, status: 503, most: 1}
  prompt: {transports: sse, op: prompt, status: 429, most: 1}
  stream: {transports: sse, op: events, status: 429, most: 2}
  stream-unavailable: {transports: sse, op: events, status: 503, most: 2}
  initialize: {transports: acp-http, op: initialize, status: 503, most: 1}
  upgrade: {transports: acp-ws, op: upgrade, status: 429, most: 1}
  upgrade-unavailable: {transports: acp-ws, op: upgrade, status: 503, most: 1}
setup:
  - daemon.answer: {op: $op, with: {http: {status: $status, headers: {retry-after: "60"}}}}
  - program.start: HANG
  - daemon.saw: $op
steps:
  - outlast: 4400
  - daemon.saw: {op: $op, atMost: $most}
