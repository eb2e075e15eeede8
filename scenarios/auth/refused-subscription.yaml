name: A subscription with a refused token gives an error
clause: auth
rule: 5
typed: never
setup:
  # A transport that never reaches the daemon would pass the steps too.
  - call: {request: any, reply: $anyReply}
steps:
  - transport: {token: wrong-token}
  - subscribe: {as: a, session: $unique, live: false}
  - ends: {from: a, with: error}
