name: The letter case of the caller's own headers doesn't matter
clause: auth
rule: 4
each:
  lower: {headers: {authorization: Bearer $token}}
  upper: {headers: {AUTHORIZATION: Bearer $token}}
steps:
  - call: {request: any, headers: $headers, status: 2xx, reply: $anyReply}
