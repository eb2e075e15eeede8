clauses:
  - id: qwen-workspace
    from: qwen
    rules:
      1:
        text: 'Each status of the workspace has `v: 1`, `workspaceCwd`, `initialized` and its list of cells, on every wire.'
        basis: spec
        cites:
          qwen/protocol: "Read-only runtime status routes; GET /workspace/mcp, /skills, /providers, /env and /preflight"
        citedFor: rest
        note: The design of ACP over HTTP pairs the methods with these routes, but doesn't give their results.
      2:
        text: An environment variable's cell tells whether it is `present`, and never its value.
        basis: spec
        cites: {qwen/protocol: GET /workspace/env}
      3:
        text: Each cell of the environment is of one of the five kinds that the protocol names.
        basis: spec
        cites: {qwen/protocol: GET /workspace/env}
        note: >-
          The daemon adds a cell of the kind `memory` on purpose, to report its resident size. So the reference's type
          `DaemonEnvKind` is stale, and the fix belongs there.
      4:
        text: The status of the providers shows no `baseUrl` or `envKey`.
        basis: spec
        cites: {qwen/protocol: Read-only runtime status routes}
        source: [https://github.com/QwenLM/qwen-code/pull/5638]
        note: >-
          The daemon shows both on purpose, and first strips any user name and password from the URL. So the reference's
          promise is stale, and the fix belongs there.
      5:
        text: The preflight always has the daemon's own six checks.
        basis: spec
        cites: {qwen/protocol: GET /workspace/preflight}
      6:
        text: The list of tools gives each one's name, and whether it is enabled.
        basis: spec
        cites: {qwen/openapi: WorkspaceTools}
