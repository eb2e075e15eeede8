name: A refusal has the standard body
clause: rest-access
rule: 2
transports: rest
each:
  missing: {credentials: null}
  wrong-scheme: {credentials: Basic $token}
  wrong-token: {credentials: Bearer $unique}
setup:
  - assume: {that: token, is: {$not: ''}, or: the daemon has no token}
steps:
  - http:
      request: GET /capabilities
      headers: {Authorization: $credentials}
      status: any
      reply: {$exactly: {error: Unauthorized}}
