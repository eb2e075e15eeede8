clauses:
  - id: ws-transport
    from: acp
    rules:
      1:
        text: An upgrade gives 101, with `Upgrade`, `Connection` and the right `Sec-WebSocket-Accept`.
        breach: A valid WebSocket upgrade doesn't get a correct 101
        fix: >-
          Read `Upgrade` and `Connection` as lists in any letter case, and answer 101 with both and the
          `Sec-WebSocket-Accept` that RFC 6455 derives from the key.
        basis: spec
        cites: {rfc6455: "4.2.1, 4.2.2"}
      2:
        text: The server chooses no subprotocol or extension that the client didn't offer.
        breach: The server picks a subprotocol or extension that wasn't offered
        fix: >-
          Send `Sec-WebSocket-Protocol` and `Sec-WebSocket-Extensions` only with values that the client offered, and
          otherwise leave them out.
        basis: spec
        cites: {rfc6455: "4.2.2"}
      3:
        text: The answer to the upgrade SHOULD have `Acp-Connection-Id`.
        breach: The answer to a WebSocket upgrade has no `Acp-Connection-Id`
        fix: Make the connection's id during the upgrade, and send it in the `Acp-Connection-Id` header of the 101.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Connection Establishment (GET with Upgrade)}
        note: No later message on the WebSocket needs the id.
      4:
        text: An upgrade without a key of 16 bytes gets an HTTP error.
        breach: An upgrade with a missing or short key doesn't get a 4xx
        fix: Check that `Sec-WebSocket-Key` is there and decodes from base64 to 16 bytes, and answer 400 if not.
        basis: spec
        cites: {rfc6455: "4.2.1"}
      5:
        text: An upgrade to an unknown version gets an HTTP error, which names version 13.
        breach: An unknown WebSocket version gets no 4xx that names version 13
        fix: "Refuse an upgrade to any other version with 426 or 400, and the header `Sec-WebSocket-Version: 13`."
        basis: spec
        cites: {rfc6455: "4.2.2, 4.4"}
      6:
        text: An upgrade of a path that isn't served gets an HTTP error.
        breach: A WebSocket upgrade of an unknown path gets no HTTP 4xx
        fix: Write an HTTP 404 response before you close the socket of an upgrade whose path you don't serve.
        from: qwen
        basis: spec
        cites: {rfc6455: "4.2.2"}
        note: >-
          Step 4 of that section demands an error status, such as 404, before the handshake is given up. Without one, a
          client can't tell a wrong path from a network fault. Such a path is none of ACP's, so a plain ACP server isn't
          asked.
      7:
        text: Messages SHOULD come as text frames, each of which holds JSON-RPC.
        breach: A response on a WebSocket isn't JSON-RPC in a text frame
        fix: Send each message, errors too, as one JSON-RPC object in a text frame, and never in a binary one.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Bidirectional Messaging}
      8:
        text: A binary frame SHOULD be ignored.
        breach: The server doesn't ignore a binary WebSocket frame
        fix: Check each WebSocket message's type, and drop a binary one without parsing or answering it.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Bidirectional Messaging}
        note: A client that follows the RFD sends none, so reading them harms no such client.
      9:
        text: A ping is answered by a pong with the same data.
        breach: A WebSocket ping gets no pong with the same data
        fix: Answer each ping frame with a pong that carries the ping's payload unchanged.
        basis: spec
        cites: {rfc6455: "5.5.2, 5.5.3"}
      10:
        text: A message may come in fragments.
        breach: A fragmented WebSocket message isn't read as one
        fix: Join a message's continuation frames up to the final one, and only then parse it.
        basis: spec
        cites: {rfc6455: "5.4"}
      11:
        text: A close frame is answered by a close frame.
        breach: The server doesn't answer a close frame with its own
        fix: When a close frame comes, send a close frame back before you close the socket.
        basis: spec
        cites: {rfc6455: "5.5.1"}
