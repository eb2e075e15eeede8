clauses:
  - id: correlation
    from: qwen
    rules:
      1:
        text: "Every reply finds its own caller: in any order, and also ahead of the POST's 202."
        breach: A reply is lost or reaches the wrong caller
        fix: >-
          Register each call by its exact `id` before sending, match only by that id, accept a null `result`, and read a
          session's stream without subscribers too.
        harm: data
        from: acp
        basis: spec
        cites: {proposal: "2.1, 2.6", json-rpc: "4, 5"}
        observed: A reply may overtake its 202
      2:
        text: A request from the daemon is never mistaken for a reply.
        breach: A request from the daemon is taken for a reply
        fix: >-
          Treat any message that has a `method` as a request or a notification, even if its `id` equals that of a
          pending call.
        harm: data
        from: acp
        basis: spec
        cites: {json-rpc: "4, 5"}
        observed: It sends requests on the streams that carry replies
      3:
        text: Calls SHOULD finish while the consumer of a live subscription is busy.
        breach: A busy event consumer holds up calls
        fix: >-
          Never let the connection's reader wait for a subscriber: queue the events for it, and go on reading replies.
        harm: hang
        level: should
        basis: advice
        observed: On ACP a reply shares its stream with events
      4:
        text: A cancel SHOULD go out while another POST waits for its answer.
        breach: A cancel is held up behind another POST
        fix: Send a cancel at once, on its own HTTP request; don't make POSTs wait for one another's responses.
        harm: hang
        level: should
        basis: advice
        source: https://github.com/modelcontextprotocol/rust-sdk/issues/1193
      5:
        text: On `acp-http`, a reply SHOULD find its caller on whichever stream it comes.
        breach: A reply on an unexpected stream doesn't reach its caller
        fix: Keep one table of pending calls for the connection, and look up replies from all its streams there.
        harm: hang
        level: should
        from: acp
        basis: advice
        note: ACP's RFD gives each reply one stream, so a client that looks only there is within it.
