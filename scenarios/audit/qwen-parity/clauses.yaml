clauses:
  - id: qwen-parity
    from: qwen
    rules:
      1:
        text: A session SHOULD have the same state on ACP as on REST, whichever of them changed it.
        breach: A session's state differs between ACP and REST
        fix: >-
          Keep one state for each session, so that a name or mode that is set over ACP or REST shows over the other too.
        harm: data
        level: should
        basis: draft
        cites: {qwen/acp-design: "6, 17.1"}
      2:
        text: ACP SHOULD cut a long name short, as REST does.
        breach: A long session name isn't cut short on ACP as it is on REST
        fix: In `_qwen/session/update_metadata`, cut `displayName` to 256 characters, and don't refuse it.
        level: should
        basis: advice
        note: >-
          No document says what the ACP method does with a long name. A client that changes its wire would meet an error
          that it never had on REST.
      3:
        text: A `_qwen/file/` method SHOULD give what it finds under the same name and in the same form as its route.
        breach: An ACP file method's result differs from its REST route's
        fix: >-
          Build `_qwen/file/` results with the REST routes' code, so that both have `content`, `contentBase64`, `type`
          and relative `matches`.
        level: should
        basis: advice
        note: >-
          No document gives these methods' results, and the design of ACP over HTTP has parity with REST only on its
          roadmap. A client that changes its wire would otherwise miss fields, or misread paths.
      4:
        text: A `_qwen/file/` method SHOULD refuse a path with the same `errorKind` as its route.
        breach: An ACP file method doesn't refuse a path with REST's `errorKind`
        fix: >-
          Put REST's kind, such as `path_not_found` or `path_outside_workspace`, in `data.errorKind` of a `_qwen/file/`
          method's error.
        level: should
        basis: advice
        note: >-
          No document gives these methods' errors. With the same kinds, a client can handle them alike on every wire.
      5:
        text: An agent that is made on ACP keeps its `disallowedTools`, as on REST.
        breach: An agent that is created over ACP loses its `disallowedTools`
        fix: Read and store `disallowedTools` in `_qwen/workspace/agents/create`, as `POST /workspace/agents` does.
        harm: data
        basis: advice
        note: >-
          No document describes the ACP method. If the field is dropped with no error, the restriction is lost, and the
          agent may use the tools that its maker forbade.
