name: The connection's stream is asked for again with the same restraint as a session's
clause: resuming
rule: 3
edition: 3
transports: acp-http
each:
  flapping: {answer: {headers: {content-type: text/event-stream}}, watchMs: 600, atMost: 32}
  bad-gateway: {answer: {status: 502}, watchMs: 10000, atMost: 32, long: true}
  retry-after: {answer: {status: 503, headers: {retry-after: "60"}}, watchMs: 5000, atMost: 2, rule: 4, long: true}
  unauthorized: {answer: {status: 401}, watchMs: 5000, atMost: 2, rule: 5, long: true}
  not-found: {answer: {status: 404}, watchMs: 5000, atMost: 2, rule: 5, long: true}
setup:
  - session: s
  - call: any
  - daemon.saw: {op: connection-stream, times: 1}
steps:
  - daemon.answer: {op: connection-stream, optional: true, with: {http: $answer}}
  - daemon.sever: {how: end, channel: connection-stream}
  - outlast: $watchMs
  - daemon.saw: {op: connection-stream, atMost: $atMost}
