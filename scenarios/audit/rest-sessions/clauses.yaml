clauses:
  - id: rest-sessions
    from: qwen
    rules:
      1:
        text: Each `POST /session` in the scope `thread` makes a new session in the primary workspace, and says so.
        breach: A `POST /session` in the scope `thread` reports no proper new session
        fix: >-
          For `sessionScope: thread`, always make a new session, and answer 200 with its `sessionId`, `workspaceCwd` and
          `attached: false`.
        harm: data
        basis: spec
        cites: {qwen/protocol: POST /session}
      2:
        text: A new session gets the id that its caller chose, on every wire.
        breach: A new session doesn't get the id that its caller chose
        fix: >-
          Use the caller's id: `sessionId` in the body on REST, and `_meta["qwen-code/sessionId"]` in `session/new` on
          ACP.
        basis: spec
        cites: {qwen/protocol: "POST /session, ACP session/new caller-supplied ID"}
      3:
        text: A chosen id that is in use gives 409 `session_id_conflict`, or that status in an ACP error's `data`.
        breach: A session id that is in use isn't refused as a conflict
        fix: >-
          Refuse a chosen id that is in use with 409 `session_id_conflict`, or on ACP with an error whose
          `data.httpStatus` is 409.
        harm: data
        basis: spec
        cites: {qwen/protocol: "POST /session, ACP session/new caller-supplied ID"}
      4:
        text: A chosen id that is no UUID of version 1 to 5 gives 400 `invalid_session_id`, or -32602 of that kind.
        breach: An invalid chosen session id doesn't get its documented error
        fix: >-
          Accept only UUIDs of version 1 to 5, and refuse others with 400 `invalid_session_id`, or on ACP with -32602
          and `httpStatus` and `errorKind` in `data`.
        basis: spec
        cites: {qwen/protocol: "POST /session, ACP session/new caller-supplied ID"}
      5:
        text: An unknown `sessionScope` gives 400 `invalid_session_scope`.
        breach: An unknown `sessionScope` doesn't give 400 `invalid_session_scope`
        fix: >-
          Answer an unknown `sessionScope` with 400 and the `code` `invalid_session_scope`, and don't fall back to a
          default.
        basis: spec
        cites: {qwen/protocol: POST /session}
      6:
        text: A `cwd` that is no workspace gives 400 `workspace_mismatch`, and names both folders.
        breach: A `cwd` that is no workspace doesn't get the documented 400 error
        fix: >-
          On a create or a load, answer such a `cwd` with 400, `code: workspace_mismatch`, `boundWorkspace` and
          `requestedWorkspace`.
        basis: spec
        cites: {qwen/protocol: "Common error shape, POST /session/:id/load"}
      7:
        text: Closing a session gives 204, and closing it again 404.
        breach: Closing a session twice doesn't give 204 and then 404
        fix: Answer `DELETE /session/:id` with 204 when it closes the session, and with 404 once the session is gone.
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id"}
      8:
        text: 'Loading or resuming a saved session gives its id, its workspace, its `state` and `attached: false`.'
        breach: Loading or resuming a saved session gets a wrong answer
        fix: >-
          Restore the session, and answer 200 with `sessionId`, `workspaceCwd`, a `state` object and `attached: false`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/load, POST /session/:id/resume", qwen/openapi: RestoredSession}
      9:
        text: 'Loading or resuming a live session gives `attached: true`.'
        breach: "Loading or resuming a live session doesn't give `attached: true`"
        fix: >-
          When the session is already live, attach the caller to it, and answer with its `sessionId` and `attached:
          true`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/load, POST /session/:id/resume"}
      10:
        text: Loading or resuming with an unknown replay mode gives 400, with a code that names the field.
        breach: An unknown replay mode doesn't get its documented 400 error
        fix: >-
          Refuse an unknown `liveReplayMode` with 400 `invalid_live_replay_mode`, and an unknown `compactedReplayMode`
          with 400 `invalid_compacted_replay_mode`.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/load, POST /session/:id/resume"}
      11:
        text: A workspace's list has each live session, with its time, its number of clients and whether it is busy.
        breach: A live session is missing or wrong in the workspace's list
        fix: >-
          List each live session with `sessionId`, `workspaceCwd`, an ISO `createdAt`, an integer `clientCount` and
          `hasActivePrompt`.
        basis: spec
        cites: {qwen/protocol: "GET /workspace/:id/sessions"}
      12:
        text: Listing with an unknown `archiveState` or `view` gives 400, with a code that names the field.
        breach: An unknown `archiveState` or `view` doesn't get its 400 error
        fix: >-
          When listing sessions, refuse an unknown `archiveState` with 400 `invalid_archive_state`, and an unknown
          `view` with 400 `invalid_session_view`.
        basis: spec
        cites: {qwen/protocol: "GET /workspace/:id/sessions"}
      13:
        text: Deleting, archiving and unarchiving report each id under what became of its session.
        breach: Deleting, archiving or unarchiving sessions misreports the outcome
        fix: >-
          Put each id in the list that says what happened, such as `removed`, `archived`, `alreadyArchived`,
          `unarchived` or `notFound`, and send empty lists too.
        basis: spec
        cites: {qwen/protocol: "POST /sessions/delete, /archive and /unarchive"}
