clauses:
  - id: correlation
    from: qwen
    rules:
      1:
        text: "Every reply finds its own caller: in any order, and also ahead of the POST's 202."
        from: acp
        basis: spec
        cites: {proposal: "2.1, 2.6", json-rpc: "4, 5"}
        observed: A reply may overtake its 202
      2:
        text: A request from the daemon is never mistaken for a reply.
        from: acp
        basis: spec
        cites: {json-rpc: "4, 5"}
        observed: It sends requests on the streams that carry replies
      3:
        text: Calls SHOULD finish while the consumer of a live subscription is busy.
        level: should
        basis: advice
        observed: On ACP a reply shares its stream with events
      4:
        text: A cancel SHOULD go out while another POST waits for its answer.
        level: should
        basis: advice
        source: https://github.com/modelcontextprotocol/rust-sdk/issues/1193
      5:
        text: On `acp-http`, a reply SHOULD find its caller on whichever stream it comes.
        level: should
        from: acp
        basis: advice
        note: ACP's RFD gives each reply one stream, so a client that looks only there is within it.
