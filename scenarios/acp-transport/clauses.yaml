clauses:
  - id: acp-transport
    from: acp
    rules:
      1:
        text: >-
          Each request after `initialize` has `Acp-Connection-Id`, a POST says that it holds JSON, and a GET accepts an
          event stream.
        edition: 2
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      2:
        text: A POST about a session SHOULD name it in `Acp-Session-Id`, and so SHOULD the answer to a permission request.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      3:
        text: The server's cookies SHOULD be returned for as long as the connection lasts.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      4:
        text: A binary WebSocket frame SHOULD be ignored.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      5:
        text: A typed client SHOULD hold a prompt back until its session's stream is open, since updates don't wait for it.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      6:
        text: The end of one session, and of its stream, SHOULD NOT end a typed client's connection.
        level: should
        edition: 2
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
