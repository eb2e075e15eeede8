name: A transport that offers gzip reads a compressed answer to initialize, and replies on a compressed stream
clause: middleboxes
rule: 2
edition: 3
transports: acp-http
steps:
  - daemon.framing: {gzip: asked}
  - call: {request: any, reply: $anyReply}
