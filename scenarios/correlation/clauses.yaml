clauses:
  - id: correlation
    from: qwen
    rules:
      1:
        text: "Every reply finds its own caller: in any order, on any stream, and also ahead of the POST's 202."
        from: acp
        source:
          - Proposal 2.6
          - JSON-RPC 2.0 5
        observed: A reply may overtake its 202
      2:
        text: A request from the daemon is never mistaken for a reply.
        from: acp
        source:
          - Proposal 2.6
          - JSON-RPC 2.0 5
        observed: It sends requests on the streams that carry replies
      3:
        text: Calls finish while the consumer of a live subscription is busy.
        observed: On ACP a reply shares its stream with events
      4:
        text: A cancel SHOULD go out while another POST waits for its answer.
        level: should
        source: https://github.com/modelcontextprotocol/rust-sdk/issues/1193
