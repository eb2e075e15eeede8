# The transport is still a draft. A rule that rests on it is a MUST only where the draft says so of the server's answer.
clauses:
  - id: http-transport
    from: acp
    rules:
      1:
        text: "`initialize` SHOULD give 200, its response as JSON, and an `Acp-Connection-Id`."
        breach: The POST of `initialize` lacks 200, a JSON result or a connection id
        fix: >-
          Answer the POST of `initialize` with 200, the JSON-RPC response as `application/json`, and an
          `Acp-Connection-Id`, with or without a charset in the request.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      2:
        text: Any other POST SHOULD give an empty 202.
        breach: A POST after `initialize` doesn't get an empty 202
        fix: Answer every POST but `initialize` with 202 and no body, and send its JSON-RPC response on a stream.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      3:
        text: A GET with the connection's id SHOULD open an event stream.
        breach: The connection's GET doesn't open an event stream
        fix: >-
          Answer a GET that has `Acp-Connection-Id` with 200 and `Content-Type: text/event-stream`, also when `Accept`
          lists other types too.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Defines a unified routing model}
      4:
        text: Each connection has its own id, and its stream carries no other's responses.
        breach: Two HTTP connections share an id, or see each other's responses
        fix: >-
          Make a new `Acp-Connection-Id` for each `initialize`, and send a response only on the streams of the
          connection that asked.
        harm: data
        basis: advice
        note: Otherwise one client's replies leak to another. ACP's RFD takes this for granted, and doesn't demand it.
      5:
        text: A POST whose type isn't `application/json` gives 415.
        breach: A POST whose content type isn't JSON doesn't get 415
        fix: >-
          Check `Content-Type` before you read a POST's body, and answer 415 if it is missing or isn't
          `application/json`.
        basis: draft
        cites: {acp/transport-rfd: Content Negotiation and Validation}
      6:
        text: A GET that doesn't accept `text/event-stream` gives 406.
        breach: A GET that doesn't accept an event stream doesn't get 406
        fix: >-
          Check a GET's `Accept` header before you open the stream, and answer 406 if it rules out `text/event-stream`.
        basis: draft
        cites: {acp/transport-rfd: Content Negotiation and Validation}
      7:
        text: A request without `Acp-Connection-Id` SHOULD give 400, unless it is `initialize`.
        breach: A request without `Acp-Connection-Id` doesn't get 400
        fix: >-
          Answer 400 to a GET, POST or DELETE that lacks `Acp-Connection-Id`, except `initialize`, and keep 404 for an
          unknown id.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Unified Endpoint Routing}
      8:
        text: A GET or POST with an unknown `Acp-Connection-Id` SHOULD give 404.
        breach: An unknown `Acp-Connection-Id` doesn't get 404
        fix: Answer 404 to a GET or POST whose `Acp-Connection-Id` you don't know, and keep 400 for a missing one.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Unified Endpoint Routing}
      9:
        text: A batch SHOULD give 501.
        breach: A POST of a JSON-RPC batch doesn't get 501
        fix: Answer 501 to a POST whose body is a JSON array.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Content Negotiation and Validation}
        note: Any refusal does the same job. The RFD names this status, and lists batches as future work.
      10:
        text: A POST about a session that lacks `Acp-Session-Id` SHOULD give 400.
        breach: A session's POST without `Acp-Session-Id` doesn't get 400
        fix: >-
          Answer 400 to a POST about a session that lacks the `Acp-Session-Id` header, even if its params name the
          session.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Unified Endpoint Routing}
        note: >-
          The RFD's MUST binds the client to send the header. The 400 stands in its routing diagram, and a server that
          reads the session from the params harms no client.
      11:
        text: A GET for a session that doesn't exist SHOULD give 404.
        breach: The ACP stream of an unknown session doesn't give 404
        fix: Answer 404 to a GET whose `Acp-Session-Id` names no session, before you check who owns it.
        level: should
        basis: draft
        cites: {acp/transport-rfd: "Content Negotiation and Validation, Unified Endpoint Routing"}
        note: >-
          The RFD gives 404 for any session that the connection doesn't know. Its flow for resuming opens a stream
          before `session/load` all the same, so this asks only about a session that exists nowhere.
      12:
        text: Before a connection has loaded a session, that session's stream SHOULD open or give 404.
        breach: The stream of a session not yet loaded gives neither 200 nor 404
        fix: >-
          When a connection asks for the stream of a session that it hasn't loaded, open it or answer 404, and not 403.
        level: should
        basis: draft
        cites: {acp/transport-rfd: "Streamable HTTP Message Flow, Unified Endpoint Routing"}
        note: >-
          The RFD's flow for resuming opens the stream first, while its routing gives 404 for a session that the
          connection doesn't know. Either passes.
      13:
        text: The responses to `session/new` and `session/load` SHOULD come on the connection's stream.
        breach: A new or loaded session isn't confirmed on the connection's stream
        fix: >-
          Send the responses to `session/new` and `session/load` once, on the connection's stream, even if the POST has
          `Acp-Session-Id`.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      14:
        text: A session's updates, permission requests and prompt responses SHOULD come on its own stream.
        breach: A turn's messages don't keep to their session's stream
        fix: >-
          Send a session's updates, permission requests and prompt responses on that session's stream, and on no other.
        harm: data
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
      15:
        text: The response to any other request about a session SHOULD come on that session's stream.
        breach: A request about a session isn't answered on that session's stream
        fix: >-
          Send the response to a request such as `session/set_mode` or `session/close` on the stream of the session that
          it names.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Adds an HTTP Transport}
        note: >-
          The RFD puts all of a session's messages on its stream, and excepts only the responses to `session/new` and
          `session/load`. It doesn't name `session/close`, and a client that reads both streams loses nothing.
      16:
        text: A DELETE SHOULD give 202, end the connection's streams, and leave its id unknown.
        breach: A DELETE doesn't give 202 and end the connection
        fix: >-
          On DELETE, answer 202, end the connection's stream and its sessions' streams, and answer 404 to its id from
          then on.
        level: should
        basis: draft
        cites: {acp/transport-rfd: "Unified Endpoint Routing, Streamable HTTP Message Flow"}
