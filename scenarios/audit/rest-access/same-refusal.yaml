name: A refusal doesn't tell what was wrong
clause: rest-access
rule: 11
transports: rest
setup:
  - assume: {that: token, is: {$not: ''}, or: the daemon has no token}
  - http: {request: GET /capabilities, headers: {Authorization: null}, status: 401, bind: {refusal: ''}}
steps:
  - http: {request: GET /capabilities, headers: {Authorization: Basic $token}, status: any, reply: {$exactly: $refusal}}
  - http: {request: GET /capabilities, headers: {Authorization: Bearer $unique}, status: any, reply: {$exactly: $refusal}}
