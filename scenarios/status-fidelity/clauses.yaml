clauses:
  - id: status-fidelity
    from: qwen
    rules:
      1:
        text: A success carries REST's status, such as 201 for a created agent.
        breach: A successful call has another status than REST gives
        fix: >-
          Map each route to REST's own status: 201 for a created agent, and 200 for a new session, a list, a rename or a
          heartbeat.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: A delete, close or cancel answers 204 without a body.
        breach: A delete, close or cancel doesn't give an empty 204
        fix: Answer a delete, a close and a cancel with 204, and leave the JSON-RPC result out of the body.
        basis: spec
        cites: {proposal: "2.1, 2.3"}
      3:
        text: A prompt answers 200 with a `stopReason` once its turn is over, or on REST 202 with a `promptId`.
        breach: A prompt's response has the wrong status or body, or comes too early
        fix: >-
          Answer a finished prompt with 200 and its `stopReason`, only when the turn is over; pass REST's 202 with its
          `promptId` on unchanged.
        basis: spec
        cites: {proposal: "2.1, 2.3, 8"}
        observed: REST answers a prompt at once and ACP when its turn ends
      4:
        text: An error keeps the exact status that the wire carried, as an HTTP status or in `error.data.httpStatus`.
        breach: An error loses the HTTP status that the daemon sent
        fix: >-
          Pass on the HTTP status, or `error.data.httpStatus`, unchanged, for prompts and refused POSTs too; let it
          outrank the code and `errorKind`.
        basis: spec
        cites: {proposal: "2.1"}
      5:
        text: Where ACP carried no status, -32600 to -32602 become a 4xx and -32603 a 5xx.
        breach: A JSON-RPC error gets the wrong class of HTTP status
        fix: When an error has no `httpStatus`, map the codes -32600 to -32602 to a 4xx, and -32603 to a 5xx.
        reliesOn: status-fidelity.4
        basis: spec
        cites: {proposal: "2.1, 4"}
        observed: Most ACP errors have only a code and a message
      6:
        text: Where ACP carried no status, -32601 SHOULD become 404.
        breach: An unknown method's error doesn't become 404
        fix: When an error has no `httpStatus`, map the code -32601 to 404.
        reliesOn: status-fidelity.5
        level: should
        basis: advice
        observed: An unknown route is 404 and an unknown method -32601
      7:
        text: Where ACP carried no status, a known `errorKind` SHOULD bring back REST's.
        breach: An error with a known `errorKind` doesn't get REST's status
        fix: >-
          When an error has no `httpStatus`, look up `error.data.errorKind` in a table of REST's statuses before you
          fall back on the code.
        level: should
        basis: advice
        observed: Some ACP errors have an `errorKind` and no status
      8:
        text: "`ok` agrees with the status."
        breach: A response's `ok` disagrees with its status
        fix: "Derive `ok` from the status: true from 200 to 299, and false otherwise."
        basis: spec
        cites: {proposal: "2.1"}
        noCase: The cases of rules 1 to 5 check it along with the status
