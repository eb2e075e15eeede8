# The transport is still a draft. A rule that rests on it is a MUST only where the draft says so of the server's answer.
clauses:
  - id: http-transport
    from: acp
    rules:
      1:
        text: "`initialize` SHOULD give 200, its response as JSON, and an `Acp-Connection-Id`."
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      2:
        text: Any other POST SHOULD give an empty 202.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      3:
        text: A GET with the connection's id SHOULD open an event stream.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Defines a unified routing model}
      4:
        text: Each connection has its own id, and its stream carries no other's responses.
        basis: advice
        note: Otherwise one client's replies leak to another. ACP's RFD takes this for granted, and doesn't demand it.
      5:
        text: A POST whose type isn't `application/json` gives 415.
        basis: draft
        cites: {acp/transport-rfd: Content Negotiation and Validation}
      6:
        text: A GET that doesn't accept `text/event-stream` gives 406.
        basis: draft
        cites: {acp/transport-rfd: Content Negotiation and Validation}
      7:
        text: A request without `Acp-Connection-Id` SHOULD give 400, unless it is `initialize`.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Unified Endpoint Routing}
      8:
        text: A GET or POST with an unknown `Acp-Connection-Id` SHOULD give 404.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Unified Endpoint Routing}
      9:
        text: A batch SHOULD give 501.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Content Negotiation and Validation}
        note: Any refusal does the same job. The RFD names this status, and lists batches as future work.
      10:
        text: A POST about a session that lacks `Acp-Session-Id` SHOULD give 400.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Unified Endpoint Routing}
        note: >-
          The RFD's MUST binds the client to send the header. The 400 stands in its routing diagram, and a server that
          reads the session from the params harms no client.
      11:
        text: A GET for a session that doesn't exist SHOULD give 404.
        level: should
        basis: draft
        cites: {acp/transport-rfd: "Content Negotiation and Validation, Unified Endpoint Routing"}
        note: >-
          The RFD gives 404 for any session that the connection doesn't know. Its flow for resuming opens a stream
          before `session/load` all the same, so this asks only about a session that exists nowhere.
      12:
        text: Before a connection has loaded a session, that session's stream SHOULD open or give 404.
        level: should
        basis: draft
        cites: {acp/transport-rfd: "Streamable HTTP Message Flow, Unified Endpoint Routing"}
        note: >-
          The RFD's flow for resuming opens the stream first, while its routing gives 404 for a session that the
          connection doesn't know. Either passes.
      13:
        text: The responses to `session/new` and `session/load` SHOULD come on the connection's stream.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      14:
        text: A session's updates, permission requests and prompt responses SHOULD come on its own stream.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      15:
        text: The response to any other request about a session SHOULD come on that session's stream.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
        note: >-
          The RFD puts all of a session's messages on its stream, and excepts only the responses to `session/new` and
          `session/load`. It doesn't name `session/close`, and a client that reads both streams loses nothing.
      16:
        text: A DELETE SHOULD give 202, end the connection's streams, and leave its id unknown.
        level: should
        basis: draft
        cites: {acp/transport-rfd: "Unified Endpoint Routing, Streamable HTTP Message Flow"}
