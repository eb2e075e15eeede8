name: A session that ends without the client's doing leaves the connection working
clause: acp-transport
rule: 6
edition: 3
typed: only
transports: acp-http
each:
  closed-by-another: {ending: {bystander: DELETE /session/$s}}
  killed: {ending: daemon.kill}
setup:
  - session: s
  - daemon.open: {channel: session-stream, count: 1}
steps:
  - $ending
  - outlast: 200
  - call: {request: any, reply: $anyReply}
