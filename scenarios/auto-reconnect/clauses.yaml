clauses:
  - id: auto-reconnect
    from: qwen
    feature: auto-reconnect
    rules:
      1:
        text: >-
          After a closed error, and no other, the wrapper builds the preferred transport again, or else REST: once, no
          matter how many callers failed.
        source: Proposal 2.8
      2:
        text: The wrapper builds nothing after `dispose`.
        source: Proposal 2.1, 2.8
      3:
        text: The wrapper's `type` and `supportsReplay` are those of the transport in use.
        source: Proposal 2.1, 2.8
      4:
        text: A prompt that may have arrived is not sent again.
        source: Proposal 2.8
      5:
        text: A gap in events is not hidden.
        source: Proposal 2.8
      6:
        text: Each time that the wrapper rebuilds, it leaves loading the session to the caller.
        source: Proposal 2.8
      7:
        text: The wrapper SHOULD work again after an outage of 20 s.
        level: should
        edition: 2
        source: https://github.com/modelcontextprotocol/typescript-sdk/pull/2517
      8:
        text: The wrapper SHOULD make at most 30 attempts in 15 s.
        level: should
        edition: 2
        source: https://github.com/cline/cline/issues/12119
