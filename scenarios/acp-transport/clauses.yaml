clauses:
  - id: acp-transport
    from: acp
    rules:
      1:
        text: >-
          Each request after `initialize` has `Acp-Connection-Id`, a POST says that it holds JSON, and a GET accepts an
          event stream.
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: "Identity Model, Content Negotiation and Validation"}
      2:
        text: A POST within a session names it in `Acp-Session-Id`, and so does the answer to a permission request.
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: "Identity Model, Content Negotiation and Validation"}
      3:
        text: The server's cookies are returned for as long as the connection lasts.
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: Requires cookie support on HTTP transports}
      4:
        text: A binary WebSocket frame SHOULD be ignored.
        level: should
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: Bidirectional Messaging}
      5:
        text: A typed client SHOULD hold a prompt back until its session's stream is open, since updates don't wait for it.
        level: should
        edition: 2
        basis: advice
        note: The RFD's diagram opens the stream first, but its text sets no order.
      6:
        text: The end of one session, and of its stream, SHOULD NOT end a typed client's connection.
        level: should
        edition: 2
        basis: advice
        note: The RFD lets a connection hold several sessions. It doesn't say what a client does when one's stream ends.
      7:
        text: The POST of `session/load` SHOULD name its session in `Acp-Session-Id`.
        level: should
        edition: 2
        basis: advice
        note: >-
          The RFD's diagram has the header there, but its text doesn't say whether a load counts as within the session.
      8:
        text: A typed client's connection SHOULD outlive an idle session's stream that a proxy ends in good order.
        level: should
        edition: 3
        basis: advice
        note: Proxies end streams that are idle. The RFD doesn't say what a client does then.
