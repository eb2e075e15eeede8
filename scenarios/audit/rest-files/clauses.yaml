clauses:
  - id: rest-files
    from: qwen
    rules:
      1:
        text: '`GET /file` gives a file''s text, with its path, size, encoding, line ending and hash.'
        breach: The answer to `GET /file` has a missing or malformed field
        fix: >-
          Return every field of the OpenAPI schema `WorkspaceFile`, and write `hash` as `sha256:` and 64 lower-case hex
          digits.
        basis: spec
        cites: {qwen/openapi: WorkspaceFile, qwen/protocol: GET /file}
      2:
        text: A part of a small file is `truncated`, and has the size of the whole.
        breach: A partial read of a file passes for the whole
        fix: "Set `truncated: true` when you cut a file short, and give the `sizeBytes` of the whole file."
        harm: data
        basis: advice
        note: >-
          The reference promises this only for a large file. Without it a client takes the part for the whole, and loses
          the rest.
      3:
        text: '`GET /file/bytes` gives a window of a file in base64, with a hash only if that is the whole file.'
        breach: The answer to `GET /file/bytes` has the wrong window or fields
        fix: >-
          Honour `offset` and `maxBytes`, return that window in `contentBase64`, and add `hash` only when the window is
          the whole file.
        harm: data
        basis: spec
        cites: {qwen/protocol: GET /file/bytes, qwen/openapi: WorkspaceFileBytes}
      4:
        text: '`GET /stat` gives a path''s type, size and time.'
        breach: The answer to `GET /stat` has a missing or wrong field
        fix: "Return `kind: stat`, `path`, `sizeBytes`, `modifiedMs` and a `type`, which is `directory` for a folder."
        basis: spec
        cites: {qwen/protocol: GET /stat, qwen/openapi: WorkspaceStat}
      5:
        text: The time `modifiedMs` is an integer.
        breach: A file's `modifiedMs` isn't an integer
        fix: Round `modifiedMs` to whole milliseconds in `GET /stat`, or call it a number in the OpenAPI file.
        basis: spec
        cites: {qwen/openapi: WorkspaceStat}
        note: >-
          A client that is generated from the file may refuse a fraction. Either the daemon can round the time, or the
          file can call it a number.
      6:
        text: '`GET /list` gives each entry''s name and kind, and whether it is ignored.'
        breach: The answer to `GET /list` has a missing or wrong field
        fix: >-
          Return `kind: list`, `path`, `truncated`, `matchedIgnore` and `entries`, and give each entry a `name`, a
          `kind` and a boolean `ignored`.
        basis: spec
        cites: {qwen/openapi: WorkspaceList}
      7:
        text: '`GET /glob` gives its matches from the workspace''s root, and counts them.'
        breach: The answer to `GET /glob` has wrong matches or fields
        fix: >-
          Return `matches` relative to the workspace's root, with their `count`, `kind: glob`, `pattern`, `cwd`,
          `truncated` and an integer `durationMs`.
        basis: spec
        cites: {qwen/protocol: GET /glob, qwen/openapi: WorkspaceGlob}
      8:
        text: 'The answer of a file route or of an export has `Cache-Control: no-store` and `X-Content-Type-Options: nosniff`.'
        breach: A file or export response lacks `no-store` or `nosniff`
        fix: >-
          Set `Cache-Control: no-store` and `X-Content-Type-Options: nosniff` on every file route and on a session's
          export.
        basis: spec
        cites: {qwen/protocol: "Workspace file routes; GET /session/:id/export"}
      9:
        text: A path that doesn't exist gives 404, of the kind `path_not_found`.
        breach: A missing path doesn't get the documented 404 error
        fix: >-
          On every file route, answer a path that doesn't exist with 404, and a body with `errorKind: path_not_found`,
          an `error` and `status: 404`.
        basis: spec
        cites:
          qwen/protocol: Workspace file routes
          qwen/openapi: "readWorkspaceFile, readWorkspaceFileBytes, statWorkspacePath, listWorkspaceDirectory"
      10:
        text: A path that leaves the workspace is refused, with the kind `path_outside_workspace`.
        breach: A path outside the workspace isn't refused as such
        fix: >-
          Resolve `..` and absolute paths first, and refuse any that ends up outside the workspace with a 4xx and
          `errorKind: path_outside_workspace`.
        harm: data
        basis: spec
        cites: {qwen/protocol: Workspace file routes}
      11:
        text: A query that lacks a required value, or has one out of range, gives 400.
        breach: A file query with a missing or out-of-range value doesn't give 400
        fix: >-
          Answer 400 when `path` or `pattern` is missing, or `maxResults` isn't from 1 to 50,000, and don't clamp the
          value.
        basis: spec
        cites: {qwen/protocol: "GET /file, GET /glob", qwen/openapi: "readWorkspaceFile, globWorkspace"}
      12:
        text: A path that leaves the workspace SHOULD give 400.
        breach: A path outside the workspace doesn't get 400 with its error kind
        fix: "Send `errorKind: path_outside_workspace` with the status 400, and not with 403 or 404."
        level: should
        basis: draft
        cites: {qwen/error-taxonomy: Filesystem boundary}
      13:
        text: A part of a small file has at most `maxBytes`, and the hash of the whole.
        breach: A partial read of a file is too long, or has the wrong hash
        fix: Return at most `maxBytes` of UTF-8, and compute `hash` over all of the file's bytes on disk.
        basis: spec
        cites: {qwen/protocol: GET /file}
