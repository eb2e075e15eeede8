clauses:
  - id: status-fidelity
    from: qwen
    rules:
      1:
        text: A success carries REST's status, such as 201 for a created agent.
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: A delete, close or cancel answers 204 without a body.
        basis: spec
        cites: {proposal: "2.1, 2.3"}
      3:
        text: A prompt answers 200 with a `stopReason` once its turn is over, or on REST 202 with a `promptId`.
        basis: spec
        cites: {proposal: "2.1, 2.3, 8"}
        observed: REST answers a prompt at once and ACP when its turn ends
      4:
        text: An error keeps the exact status that the wire carried, as an HTTP status or in `error.data.httpStatus`.
        basis: spec
        cites: {proposal: "2.1"}
      5:
        text: Where ACP carried no status, -32600 to -32602 become a 4xx and -32603 a 5xx.
        basis: spec
        cites: {proposal: "2.1, 4"}
        observed: Most ACP errors have only a code and a message
      6:
        text: Where ACP carried no status, -32601 SHOULD become 404.
        level: should
        basis: advice
        observed: An unknown route is 404 and an unknown method -32601
      7:
        text: Where ACP carried no status, a known `errorKind` SHOULD bring back REST's.
        level: should
        basis: advice
        observed: Some ACP errors have an `errorKind` and no status
      8:
        text: "`ok` agrees with the status."
        basis: spec
        cites: {proposal: "2.1"}
        noCase: The cases of rules 1 to 5 check it along with the status
