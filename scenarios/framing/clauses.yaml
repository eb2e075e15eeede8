clauses:
  - id: framing
    from: qwen
    rules:
      1:
        text: >-
          On the two SSE wires, messages come through any chunking, CRLF, comments, other fields, and `data` on several
          lines or without a space.
        breach: Valid server-sent events are lost or garbled in parsing
        fix: >-
          Buffer lines and UTF-8 across chunks, accept CRLF, even split, and `data:` without a space, join `data` lines,
          and skip comments and unknown fields.
        reliesOn: [framing.4, framing.5, framing.9, framing.14]
        harm: data
        from: acp
        basis: spec
        cites: {sse: "6, 7", rfc9112: "7.1"}
      2:
        text: On WebSocket, messages come through any chunking, JSON on several lines, fragments and pings.
        breach: Valid WebSocket messages are lost or garbled in reading
        fix: >-
          Join fragments, answer pings and read on, and parse each whole text message as one JSON value, without
          splitting it into lines.
        harm: data
        from: acp
        basis: spec
        cites: {rfc6455: "5.4, 5.5.2", rfc8259: "2"}
      3:
        text: An event of 1 MiB SHOULD arrive whole.
        breach: An event of 1 MiB doesn't arrive whole
        fix: >-
          Raise the limit on a line, an SSE frame or a WebSocket message to well over 1 MiB; 16 MiB covers what the
          daemon sends.
        reliesOn: framing.1
        harm: data
        level: should
        from: acp
        basis: advice
        note: No document names a size, and RFC 8259 and RFC 6455 allow a limit.
      4:
        text: A bare CR works as a line's end.
        breach: Events whose lines end in a bare CR aren't read
        fix: In the SSE parser, end a line at CR, LF or CRLF.
        from: acp
        basis: spec
        cites: {sse: "6, 7"}
        note: The daemon itself ends its lines with LF.
      5:
        text: A BOM at the start of a stream does no harm.
        breach: A byte order mark spoils a stream's first event
        fix: Strip one U+FEFF from the very start of an event stream before you parse its first line.
        from: acp
        basis: spec
        cites: {sse: "6, 7"}
        note: The daemon itself sends none.
      6:
        text: An event of 8 MiB SHOULD arrive whole.
        breach: An event of 8 MiB doesn't arrive whole
        fix: >-
          Raise the limit on a line, an SSE frame or a WebSocket message to over 8 MiB; 16 MiB covers what the daemon
          sends.
        reliesOn: [framing.2, framing.3]
        level: should
        from: acp
        basis: advice
        observed: It replays up to 8 MiB and takes messages of 10 MiB
        note: No document names a size, and RFC 8259 and RFC 6455 allow a limit.
      7:
        text: A frame without end SHOULD be refused.
        breach: A frame without end isn't refused
        fix: Cap the bytes that you buffer for one frame, at 16 MiB say, and fail the stream when it is exceeded.
        level: should
        basis: advice
        source: https://github.com/a2aproject/a2a-js/pull/582
      8:
        text: A frame that can't be parsed SHOULD be skipped, or end the stream with an error, and never become an event.
        breach: An unparseable frame becomes an event, or ends the stream silently
        fix: >-
          When a frame isn't valid JSON, skip it or fail the stream with an error; don't yield it, and don't end
          cleanly.
        level: should
        from: acp
        basis: advice
        note: No document says what a client does with such a frame.
      9:
        text: A frame that the end of the stream cuts short neither becomes an event nor moves the cursor.
        breach: A frame that is cut short becomes an event or moves the cursor
        fix: >-
          Yield an event and record its `id` only at the blank line that ends its frame; discard what is left when the
          stream ends.
        harm: data
        from: acp
        basis: spec
        cites: {sse: "7"}
        citedFor: sse
      10:
        text: A frame whose `data` is empty SHOULD yield no event, and end nothing.
        breach: A frame with empty `data` becomes an event or ends the stream
        fix: Skip a frame whose `data` is empty before you parse it as JSON.
        reliesOn: framing.1
        level: should
        from: acp
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/1184
        note: Server-Sent Events makes an event of such a frame, but it holds no message.
      11:
        text: A frame whose JSON is no message SHOULD be treated as one that can't be parsed.
        breach: JSON that is no message becomes an event, or ends the stream silently
        fix: >-
          Check that a frame's JSON is an object with a message's fields; if it isn't, skip it or fail the stream with
          an error.
        reliesOn: framing.8
        level: should
        from: acp
        basis: advice
        note: No document says what a client does with such a frame.
      12:
        text: A stream SHOULD have no limit on its total size.
        breach: A stream breaks once it has carried much data
        fix: Apply the size limit to each frame, and reset its count after each; set no limit on the whole response.
        level: should
        edition: 2
        from: acp
        basis: advice
        observed: A stream lasts as long as its session
      13:
        text: The time to read a message SHOULD grow no faster than its size, however finely it is cut.
        breach: A large message in many small pieces takes too long to read
        fix: >-
          Append each piece to a growing buffer and scan only the new bytes; don't copy, search or parse the whole
          buffer each time.
        reliesOn: framing.6
        level: should
        edition: 3
        from: acp
        basis: advice
        source: https://github.com/modelcontextprotocol/typescript-sdk/issues/771
        note: A parser that goes over the unfinished message again with each piece takes minutes for a large one.
      14:
        text: A byte of an event stream that isn't UTF-8 reads as U+FFFD, and ends nothing.
        breach: A byte that isn't UTF-8 breaks the event stream
        fix: Decode the stream with a lenient UTF-8 decoder, which puts U+FFFD for an invalid byte.
        edition: 3
        from: acp
        basis: spec
        cites: {sse: "6, 7"}
        note: The daemon itself sends none.
