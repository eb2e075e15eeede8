clauses:
  - id: rest-sessions
    from: qwen
    rules:
      1:
        text: Each `POST /session` in the scope `thread` makes a new session in the primary workspace, and says so.
        basis: spec
        cites: {qwen/protocol: POST /session}
      2:
        text: A new session gets the id that its caller chose, on every wire.
        basis: spec
        cites: {qwen/protocol: "POST /session, ACP session/new caller-supplied ID"}
      3:
        text: A chosen id that is in use gives 409 `session_id_conflict`, or that status in an ACP error's `data`.
        basis: spec
        cites: {qwen/protocol: "POST /session, ACP session/new caller-supplied ID"}
      4:
        text: A chosen id that is no UUID of version 1 to 5 gives 400 `invalid_session_id`, or -32602 of that kind.
        basis: spec
        cites: {qwen/protocol: "POST /session, ACP session/new caller-supplied ID"}
      5:
        text: An unknown `sessionScope` gives 400 `invalid_session_scope`.
        basis: spec
        cites: {qwen/protocol: POST /session}
      6:
        text: A `cwd` that is no workspace gives 400 `workspace_mismatch`, and names both folders.
        basis: spec
        cites: {qwen/protocol: "Common error shape, POST /session/:id/load"}
      7:
        text: Closing a session gives 204, and closing it again 404.
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id"}
      8:
        text: 'Loading or resuming a saved session gives its id, its workspace, its `state` and `attached: false`.'
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/load, POST /session/:id/resume", qwen/openapi: RestoredSession}
      9:
        text: 'Loading or resuming a live session gives `attached: true`.'
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/load, POST /session/:id/resume"}
      10:
        text: Loading or resuming with an unknown replay mode gives 400, with a code that names the field.
        basis: spec
        cites: {qwen/protocol: "POST /session/:id/load, POST /session/:id/resume"}
      11:
        text: A workspace's list has each live session, with its time, its number of clients and whether it is busy.
        basis: spec
        cites: {qwen/protocol: "GET /workspace/:id/sessions"}
      12:
        text: Listing with an unknown `archiveState` or `view` gives 400, with a code that names the field.
        basis: spec
        cites: {qwen/protocol: "GET /workspace/:id/sessions"}
      13:
        text: Deleting, archiving and unarchiving report each id under what became of its session.
        basis: spec
        cites: {qwen/protocol: "POST /sessions/delete, /archive and /unarchive"}
