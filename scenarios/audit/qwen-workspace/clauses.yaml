clauses:
  - id: qwen-workspace
    from: qwen
    rules:
      1:
        text: 'Each status of the workspace has `v: 1`, `workspaceCwd`, `initialized` and its list of cells, on every wire.'
        breach: A workspace status report is missing or malformed
        fix: >-
          Return `v: 1`, `workspaceCwd`, `initialized` and a list whose entries each have a `kind` and a documented
          `status`, such as `ok` or `error`.
        basis: spec
        cites:
          qwen/protocol: "Read-only runtime status routes; GET /workspace/mcp, /skills, /providers, /env and /preflight"
        citedFor: rest
        note: The design of ACP over HTTP pairs the methods with these routes, but doesn't give their results.
      2:
        text: An environment variable's cell tells whether it is `present`, and never its value.
        breach: An environment variable's entry leaks its value, or lacks `present`
        fix: In `GET /workspace/env`, give each `env_var` entry a boolean `present`, and never a `value`.
        harm: data
        basis: spec
        cites: {qwen/protocol: GET /workspace/env}
      3:
        text: Each cell of the environment is of one of the five kinds that the protocol names.
        breach: The environment report has an entry of an undocumented kind
        fix: >-
          In `GET /workspace/env`, use only the kinds `runtime`, `platform`, `sandbox`, `proxy` and `env_var`, or add
          yours to the protocol reference.
        basis: spec
        cites: {qwen/protocol: GET /workspace/env}
        note: >-
          The daemon adds a cell of the kind `memory` on purpose, to report its resident size. So the reference's type
          `DaemonEnvKind` is stale, and the fix belongs there.
      4:
        text: The status of the providers shows no `baseUrl` or `envKey`.
        breach: A provider's address or the name of its key variable leaks
        fix: >-
          Leave `baseUrl` and `envKey` out of `GET /workspace/providers`, or, if you show them on purpose, correct the
          protocol reference.
        harm: data
        basis: spec
        cites: {qwen/protocol: Read-only runtime status routes}
        source: [https://github.com/QwenLM/qwen-code/pull/5638]
        note: >-
          The daemon shows both on purpose, and first strips any user name and password from the URL. So the reference's
          promise is stale, and the fix belongs there.
      5:
        text: The preflight always has the daemon's own six checks.
        breach: The preflight report lacks one of the daemon's six checks
        fix: >-
          Always report `node_version`, `cli_entry`, `workspace_dir`, `ripgrep`, `git` and `npm`, each with `locality:
          daemon`.
        basis: spec
        cites: {qwen/protocol: GET /workspace/preflight}
      6:
        text: The list of tools gives each one's name, and whether it is enabled.
        breach: The workspace's list of tools is malformed
        fix: >-
          Return `v: 1`, `workspaceCwd`, `initialized: true`, `acpChannelLive` and `tools`, and give each tool a `name`
          and a boolean `enabled`.
        basis: spec
        cites: {qwen/openapi: WorkspaceTools}
