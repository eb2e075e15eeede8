clauses:
  - id: qwen-session
    from: qwen
    rules:
      1:
        text: Renaming a session gives its new `displayName`, on every wire.
        breach: Renaming a session doesn't return the name that was sent
        fix: Store the new `displayName` as it came, characters outside ASCII too, and return it, on REST and on ACP.
        harm: data
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
        citedFor: rest
        note: The design of ACP over HTTP pairs the method with this route, but doesn't give its result.
      2:
        text: An empty or blank name gives 400 `invalid_metadata`.
        breach: A blank session name doesn't give 400 `invalid_metadata`
        fix: >-
          Answer 400 `invalid_metadata` when `displayName` is empty or only white space, and don't treat it as absent.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
      3:
        text: REST cuts a name short at 256 characters.
        breach: REST doesn't cut a long session name to 256 characters
        fix: >-
          In `PATCH /session/:id/metadata`, keep exactly the first 256 characters of a longer `displayName`, and return
          them.
        basis: spec
        cites: {qwen/protocol: "PATCH /session/:id/metadata"}
      4:
        text: 'A session''s context has `v: 1`, its id, its workspace and its `state`, on every wire.'
        breach: A session's context is missing or malformed
        fix: >-
          Return `v: 1`, `sessionId`, `workspaceCwd` and a `state` object from `GET /session/:id/context` and
          `_qwen/session/context`.
        basis: spec
        cites: {qwen/openapi: SessionContext}
        citedFor: rest
        note: The design of ACP over HTTP pairs the method with this route, but doesn't give its result.
      5:
        text: A session's supported commands are in `availableCommands`, and its skills in `availableSkills`, on every wire.
        breach: A session's list of supported commands is missing or malformed
        fix: >-
          Return `v: 1`, `sessionId`, `availableCommands` with a `name` and `description` each, and `availableSkills` as
          a list of strings.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/supported-commands"}
        citedFor: rest
        note: The design of ACP over HTTP pairs the method with this route, but doesn't give its result.
      6:
        text: 'A session''s tasks, language servers, resources and transcript each come with `v: 1`, its id, and their lists.'
        breach: A session's tasks, LSP status, resources or transcript is malformed
        fix: >-
          Return `v: 1`, `sessionId` and the documented fields from `/tasks`, `/lsp`, `/resources` and `/transcript`,
          with `[]`, not null, for an empty list.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/tasks, /lsp, /resources and /transcript", qwen/openapi: TranscriptPage}
      7:
        text: A session's status has its id, its workspace, its time, its name, its number of clients and whether it is busy.
        breach: A session's status has a missing or wrong field
        fix: >-
          Return `sessionId`, `workspaceCwd`, an ISO `createdAt`, `displayName`, `clientCount`, and a `hasActivePrompt`
          that is false when idle.
        basis: spec
        cites: {qwen/protocol: "GET /session/:id/status", qwen/openapi: SessionSummary}
      8:
        text: A change of approval mode gives the new and the previous mode, and isn't persisted unless that is asked for.
        breach: A change of approval mode gets a wrong answer
        fix: >-
          Answer 200 with `sessionId`, the new `mode`, the mode before the change as `previous`, and `persisted: false`
          unless asked to persist.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/approval-mode"}
      9:
        text: An unknown approval mode gives 400 `invalid_approval_mode`, with the modes that are `allowed`.
        breach: An unknown approval mode doesn't get the documented 400 error
        fix: >-
          Answer an unknown `mode` with 400, the `code` `invalid_approval_mode` and the list `allowed`, and don't fall
          back to a default.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/approval-mode"}
