clauses:
  - id: framing
    from: qwen
    rules:
      1:
        text: >-
          On the two SSE wires, messages come through any chunking, CRLF, comments, and `data` on several lines or
          without a space.
        from: acp
        source: HTML 9.2.6
      2:
        text: On WebSocket, messages come through any chunking, JSON on several lines, fragments and pings.
        from: acp
        source: RFC 6455 5.4
      3:
        text: An event of 1 MiB arrives whole.
        from: acp
        source:
          - Proposal 2.1
          - https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
      4:
        text: A bare CR SHOULD work as a line's end.
        level: should
        from: acp
        source: HTML 9.2.6
      5:
        text: A BOM at the start of a stream SHOULD do no harm.
        level: should
        from: acp
        source: HTML 9.2.6
      6:
        text: An event of 8 MiB SHOULD arrive whole.
        level: should
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
        observed: It replays up to 8 MiB and takes messages of 10 MiB
      7:
        text: A frame without end SHOULD be refused.
        level: should
        source: https://github.com/a2aproject/a2a-js/pull/582
      8:
        text: "A frame that can't be parsed never becomes an event: it is skipped, or it ends the stream with an error."
        from: acp
        source:
          - Proposal 2.1
          - JSON-RPC 2.0 5.1
      9:
        text: A frame that the end of the stream cuts short SHOULD neither become an event nor move the cursor.
        level: should
        from: acp
        source: HTML 9.2.6
      10:
        text: A frame that has fields but no data SHOULD yield no event, and end nothing.
        level: should
        from: acp
        source:
          - HTML 9.2.6
          - https://github.com/modelcontextprotocol/typescript-sdk/pull/1184
      11:
        text: A frame whose JSON is no message SHOULD be treated as one that can't be parsed.
        level: should
        from: acp
        source:
          - Proposal 2.1
          - JSON-RPC 2.0 5.1
      12:
        text: A stream has no limit on its total size.
        edition: 2
        from: acp
        source: https://agentclientprotocol.com/rfds/streamable-http-websocket-transport
        observed: A stream lasts as long as its session
