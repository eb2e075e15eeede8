clauses:
  - id: framing
    from: qwen
    rules:
      1:
        text: >-
          On the two SSE wires, messages come through any chunking, CRLF, comments, other fields, and `data` on several
          lines or without a space.
        from: acp
        basis: spec
        cites: {sse: "6, 7", rfc9112: "7.1"}
      2:
        text: On WebSocket, messages come through any chunking, JSON on several lines, fragments and pings.
        from: acp
        basis: spec
        cites: {rfc6455: "5.4, 5.5.2", rfc8259: "2"}
      3:
        text: An event of 1 MiB SHOULD arrive whole.
        level: should
        from: acp
        basis: advice
        note: No document names a size, and RFC 8259 and RFC 6455 allow a limit.
      4:
        text: A bare CR works as a line's end.
        from: acp
        basis: spec
        cites: {sse: "6, 7"}
        note: The daemon itself ends its lines with LF.
      5:
        text: A BOM at the start of a stream does no harm.
        from: acp
        basis: spec
        cites: {sse: "6, 7"}
        note: The daemon itself sends none.
      6:
        text: An event of 8 MiB SHOULD arrive whole.
        level: should
        from: acp
        basis: advice
        observed: It replays up to 8 MiB and takes messages of 10 MiB
        note: No document names a size, and RFC 8259 and RFC 6455 allow a limit.
      7:
        text: A frame without end SHOULD be refused.
        level: should
        basis: advice
        source: https://github.com/a2aproject/a2a-js/pull/582
      8:
        text: A frame that can't be parsed SHOULD be skipped, or end the stream with an error, and never become an event.
        level: should
        from: acp
        basis: advice
        note: No document says what a client does with such a frame.
      9:
        text: A frame that the end of the stream cuts short neither becomes an event nor moves the cursor.
        from: acp
        basis: spec
        cites: {sse: "7"}
        citedFor: sse
      10:
        text: A frame whose `data` is empty SHOULD yield no event, and end nothing.
        level: should
        from: acp
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/1184
        note: Server-Sent Events makes an event of such a frame, but it holds no message.
      11:
        text: A frame whose JSON is no message SHOULD be treated as one that can't be parsed.
        level: should
        from: acp
        basis: advice
        note: No document says what a client does with such a frame.
      12:
        text: A stream SHOULD have no limit on its total size.
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: A stream lasts as long as its session
      13:
        text: The time to read a message SHOULD grow no faster than its size, however finely it is cut.
        level: should
        edition: 3
        from: acp
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/issues/771
        note: A parser that goes over the unfinished message again with each piece takes minutes for a large one.
      14:
        text: A byte of an event stream that isn't UTF-8 reads as U+FFFD, and ends nothing.
        edition: 3
        from: acp
        basis: spec
        cites: {sse: "6, 7"}
        note: The daemon itself sends none.
