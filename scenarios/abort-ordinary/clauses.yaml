clauses:
  - id: abort-ordinary
    from: qwen
    rules:
      1:
        text: An aborted call other than a prompt is rejected as aborted.
        breach: Aborting a call doesn't reject that call, and it alone, as aborted
        fix: >-
          Watch the abort signal while connecting and while reading the body, reject with the abort error, and let a
          connection that others await go on.
        reliesOn: abort-ordinary.2
        basis: spec
        cites: {proposal: "2.1"}
      2:
        text: "Nothing happens but that rejection: no `session/cancel` is sent and no connection closes."
        breach: Aborting a call gives the wrong error, or has side effects
        fix: >-
          Only reject the call as aborted: send no `session/cancel`, close no connection, and remove the abort listener
          once the call is answered.
        basis: spec
        cites: {proposal: "2.1"}
      3:
        text: A reply that comes after the abort is dropped.
        breach: An aborted call stays pending, or its late reply does harm
        fix: >-
          Reject an aborted call at once, forget its id, never use that id again, and ignore replies that no call waits
          for.
        reliesOn: [abort-ordinary.2, correlation.1]
        harm: data
        basis: spec
        cites: {proposal: "2.1"}
      4:
        text: A call that was aborted before it began SHOULD NOT be sent.
        breach: A call that was aborted beforehand isn't simply rejected
        fix: >-
          Check the abort signal before sending anything; if it is set, reject with the abort error, send no cancel and
          close nothing.
        reliesOn: [abort-ordinary.1, abort-ordinary.2, abort-prompt.2]
        level: should
        basis: advice
        note: The proposal speaks only of a signal that aborts while its call is pending.
