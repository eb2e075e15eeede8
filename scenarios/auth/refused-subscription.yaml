name: A subscription with a refused token gives an error
clause: auth
steps:
  - transport: {token: wrong-token}
  - subscribe: {as: a, session: $unique, live: false}
  - ends: {from: a, with: error}
