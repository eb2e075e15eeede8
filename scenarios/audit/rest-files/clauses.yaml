clauses:
  - id: rest-files
    from: qwen
    rules:
      1:
        text: '`GET /file` gives a file''s text, with its path, size, encoding, line ending and hash.'
        basis: spec
        cites: {qwen/openapi: WorkspaceFile, qwen/protocol: GET /file}
      2:
        text: A part of a small file is `truncated`, and has the size and the hash of the whole.
        basis: advice
        note: >-
          The reference promises the hash, but `truncated` and the size only for a large file. Without them a client
          takes the part for the whole, and loses the rest.
      3:
        text: '`GET /file/bytes` gives a window of a file in base64, with a hash only if that is the whole file.'
        basis: spec
        cites: {qwen/protocol: GET /file/bytes, qwen/openapi: WorkspaceFileBytes}
      4:
        text: '`GET /stat` gives a path''s type, size and time.'
        basis: spec
        cites: {qwen/protocol: GET /stat, qwen/openapi: WorkspaceStat}
      5:
        text: The time `modifiedMs` is an integer.
        basis: spec
        cites: {qwen/openapi: WorkspaceStat}
        note: >-
          A client that is generated from the file may refuse a fraction. Either the daemon can round the time, or the
          file can call it a number.
      6:
        text: '`GET /list` gives each entry''s name and kind, and whether it is ignored.'
        basis: spec
        cites: {qwen/openapi: WorkspaceList}
      7:
        text: '`GET /glob` gives its matches from the workspace''s root, and counts them.'
        basis: spec
        cites: {qwen/protocol: GET /glob, qwen/openapi: WorkspaceGlob}
      8:
        text: 'The answer of a file route or of an export has `Cache-Control: no-store` and `X-Content-Type-Options: nosniff`.'
        basis: spec
        cites: {qwen/protocol: "Workspace file routes; GET /session/:id/export"}
      9:
        text: A path that doesn't exist gives 404, of the kind `path_not_found`.
        basis: spec
        cites:
          qwen/protocol: Workspace file routes
          qwen/openapi: "readWorkspaceFile, readWorkspaceFileBytes, statWorkspacePath, listWorkspaceDirectory"
      10:
        text: A path that leaves the workspace is refused, with the kind `path_outside_workspace`.
        basis: spec
        cites: {qwen/protocol: Workspace file routes}
      11:
        text: A query that lacks a required value, or has one out of range, gives 400.
        basis: spec
        cites: {qwen/protocol: "GET /file, GET /glob", qwen/openapi: "readWorkspaceFile, globWorkspace"}
      12:
        text: A path that leaves the workspace SHOULD give 400.
        level: should
        basis: draft
        cites: {qwen/error-taxonomy: Filesystem boundary}
