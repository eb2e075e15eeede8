name: The connection outlives a session's stream that ends before its first event
clause: acp-transport
rule: 8
typed: only
transports: acp-http
setup:
  - session: s
  - daemon.open: {channel: session-stream, count: 1}
steps:
  - daemon.sever: {how: end, channel: session-stream}
  - outlast: 200
  - call: {request: any, reply: $anyReply}
