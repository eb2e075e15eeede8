clauses:
  - id: events-close
    from: qwen
    rules:
      1:
        text: A session that a client closes tells its listeners so, by `session_closed` with the reason `client_close`.
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id"}
        citedFor: rest
        adviceLevel: must
        note: >-
          The reference describes the REST stream, and no document promises this event on ACP. An ACP client that
          doesn't get it has lost an event that can't be replayed, and can't tell a closed session from a dropped
          connection.
      2:
        text: A closed session's REST stream ends after `session_closed`, and can't be opened again.
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id", qwen/openapi: subscribeSessionEvents}
      3:
        text: A session is closed even while another client's prompt runs, and that turn is ended.
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id", qwen/openapi: closeSession}
        note: >-
          The request is the same DELETE in each case, and only the prompt's wire differs. The OpenAPI file has a 409
          here only for Live Voice, and the reference has `session_archiving` only for a session that is being archived
          or unarchived.
