clauses:
  - id: events-close
    from: qwen
    rules:
      1:
        text: A session that a client closes tells its listeners so, by `session_closed` with the reason `client_close`.
        breach: A closed session's `session_closed` event is lost or wrong
        fix: >-
          Send `session_closed` with `sessionId` and `reason: client_close` to every listener, and flush the whole frame
          before you end the stream.
        harm: data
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
        breach: A closed session's stream doesn't end cleanly and for good
        fix: >-
          End the REST stream right after a complete `session_closed` frame, send nothing more, and answer 404 to a new
          request for it.
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id", qwen/openapi: subscribeSessionEvents}
      3:
        text: A session is closed even while another client's prompt runs, and that turn is ended.
        breach: Closing a busy session fails, or doesn't end its turn
        fix: >-
          Let `DELETE /session/:id` succeed with 204 during any client's turn, send `turn_complete` or `turn_error` for
          that turn, then end the streams.
        harm: hang
        basis: spec
        cites: {qwen/protocol: "DELETE /session/:id", qwen/openapi: closeSession}
        note: >-
          The request is the same DELETE in each case, and only the prompt's wire differs. The OpenAPI file has a 409
          here only for Live Voice, and the reference has `session_archiving` only for a session that is being archived
          or unarchived.
