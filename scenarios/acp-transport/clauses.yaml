clauses:
  - id: acp-transport
    from: acp
    rules:
      1:
        text: >-
          Each request after `initialize` has `Acp-Connection-Id`, a POST says that it holds JSON, and a GET accepts an
          event stream.
        breach: A request has a wrong `Acp-Connection-Id`, `Content-Type` or `Accept`
        fix: >-
          Send `Acp-Connection-Id` on every request but `initialize`, `Content-Type: application/json` on POSTs and
          `Accept: text/event-stream` on GETs.
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: "Identity Model, Content Negotiation and Validation"}
      2:
        text: A POST within a session names it in `Acp-Session-Id`, and so does the answer to a permission request.
        breach: A POST within a session lacks the right `Acp-Session-Id`
        fix: Set `Acp-Session-Id` on every POST about a session, including the answer to a permission request.
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: "Identity Model, Content Negotiation and Validation"}
      3:
        text: The server's cookies are returned for as long as the connection lasts.
        breach: The server's cookies aren't sent back
        fix: >-
          Keep a cookie jar for the connection, and use it for every POST and every stream, also one that is opened
          again.
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: Requires cookie support on HTTP transports}
      4:
        text: A binary WebSocket frame SHOULD be ignored.
        breach: A binary WebSocket frame isn't ignored
        fix: Parse only text frames; skip binary ones and read on.
        level: should
        edition: 2
        basis: draft
        cites: {acp/transport-rfd: Bidirectional Messaging}
      5:
        text: A typed client SHOULD hold a prompt back until its session's stream is open, since updates don't wait for it.
        breach: A prompt is sent before its session's stream is open
        fix: >-
          Wait for the response headers of the session's stream before you POST `session/prompt`, or the first updates
          may be lost.
        harm: data
        level: should
        edition: 2
        basis: advice
        note: The RFD's diagram opens the stream first, but its text sets no order.
      6:
        text: The end of one session, and of its stream, SHOULD NOT end a typed client's connection.
        breach: Closing one session breaks the whole connection
        fix: When a session's stream ends, clean up only that session, and keep the connection and its other sessions.
        level: should
        edition: 2
        basis: advice
        note: The RFD lets a connection hold several sessions. It doesn't say what a client does when one's stream ends.
      7:
        text: The POST of `session/load` SHOULD name its session in `Acp-Session-Id`.
        breach: The POST of `session/load` lacks the right `Acp-Session-Id`
        fix: Set `Acp-Session-Id` on the POST of `session/load` to the id of the session that is being loaded.
        reliesOn: acp-transport.2
        level: should
        edition: 2
        basis: advice
        note: >-
          The RFD's diagram has the header there, but its text doesn't say whether a load counts as within the session.
      8:
        text: A typed client's connection SHOULD outlive an idle session's stream that a proxy ends in good order.
        breach: The end of an idle session's stream breaks the connection
        fix: >-
          When a session's stream ends in good order, keep the connection, and open that stream again, at the latest
          when it is next needed.
        level: should
        edition: 3
        basis: advice
        note: Proxies end streams that are idle. The RFD doesn't say what a client does then.
