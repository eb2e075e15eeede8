name: A wire that works is advertised
clause: rest-discovery
rule: 6
transports: acp
setup:
  - assume: {that: capabilities, is: {transports: {$absent: false}}, or: the daemon lists no transports}
  - connect: {as: witness}
steps:
  - http: {request: GET /capabilities, reply: {transports: {$some: {$oneOf: [acp-http, acp-http+sse]}}}}
    when: acp-http
  - http: {request: GET /capabilities, reply: {transports: {$some: acp-ws}}}
    when: acp-ws
