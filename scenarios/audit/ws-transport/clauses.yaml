clauses:
  - id: ws-transport
    from: acp
    rules:
      1:
        text: An upgrade gives 101, with `Upgrade`, `Connection` and the right `Sec-WebSocket-Accept`.
        basis: spec
        cites: {rfc6455: "4.2.1, 4.2.2"}
      2:
        text: The server chooses no subprotocol or extension that the client didn't offer.
        basis: spec
        cites: {rfc6455: "4.2.2"}
      3:
        text: The answer to the upgrade SHOULD have `Acp-Connection-Id`.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Connection Establishment (GET with Upgrade)}
        note: No later message on the WebSocket needs the id.
      4:
        text: An upgrade without a key of 16 bytes gets an HTTP error.
        basis: spec
        cites: {rfc6455: "4.2.1"}
      5:
        text: An upgrade to an unknown version gets an HTTP error, which names version 13.
        basis: spec
        cites: {rfc6455: "4.2.2, 4.4"}
      6:
        text: An upgrade of a path that isn't served gets an HTTP error.
        from: qwen
        basis: spec
        cites: {rfc6455: "4.2.2"}
        note: >-
          Step 4 of that section demands an error status, such as 404, before the handshake is given up. Without one, a
          client can't tell a wrong path from a network fault. Such a path is none of ACP's, so a plain ACP server isn't
          asked.
      7:
        text: Messages SHOULD come as text frames, each of which holds JSON-RPC.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Bidirectional Messaging}
      8:
        text: A binary frame SHOULD be ignored.
        level: should
        basis: draft
        cites: {acp/transport-rfd: Bidirectional Messaging}
        note: A client that follows the RFD sends none, so reading them harms no such client.
      9:
        text: A ping is answered by a pong with the same data.
        basis: spec
        cites: {rfc6455: "5.5.2, 5.5.3"}
      10:
        text: A message may come in fragments.
        basis: spec
        cites: {rfc6455: "5.4"}
      11:
        text: A close frame is answered by a close frame.
        basis: spec
        cites: {rfc6455: "5.5.1"}
