clauses:
  - id: qwen-parity
    from: qwen
    rules:
      1:
        text: A session SHOULD have the same state on ACP as on REST, whichever of them changed it.
        level: should
        basis: draft
        cites: {qwen/acp-design: "6, 17.1"}
      2:
        text: ACP SHOULD cut a long name short, as REST does.
        level: should
        basis: advice
        note: >-
          No document says what the ACP method does with a long name. A client that changes its wire would meet an error
          that it never had on REST.
      3:
        text: A `_qwen/file/` method SHOULD give what it finds under the same name and in the same form as its route.
        level: should
        basis: advice
        note: >-
          No document gives these methods' results, and the design of ACP over HTTP has parity with REST only on its
          roadmap. A client that changes its wire would otherwise miss fields, or misread paths.
      4:
        text: A `_qwen/file/` method SHOULD refuse a path with the same `errorKind` as its route.
        level: should
        basis: advice
        note: >-
          No document gives these methods' errors. With the same kinds, a client can handle them alike on every wire.
      5:
        text: An agent that is made on ACP keeps its `disallowedTools`, as on REST.
        basis: advice
        note: >-
          No document describes the ACP method. If the field is dropped with no error, the restriction is lost, and the
          agent may use the tools that its maker forbade.
