clauses:
  - id: auth
    from: acp
    rules:
      1:
        text: Every request, stream and upgrade carries the token, however the caller spells its own headers.
        source:
          - Proposal 2.5
          - https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
        observed: Every route but `/health` needs it
      2:
        text: When the daemon refuses the token, the caller soon gets a 401 or an error.
        source:
          - Proposal 2.1
          - https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      3:
        text: No other origin ever receives the token.
        source:
          - RFC 9110 15.4
          - https://github.com/websockets/ws/pull/2013
