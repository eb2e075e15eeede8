name: A gateway's refusal of the upgrade, initialize or request is the first call's response
clause: middleboxes
rule: 4
pageLimit: {rest: hidden-headers, acp-ws: hidden-upgrade}
typed: 10
each:
  too-many: {status: 429, after: "7"}
  bad-gateway: {status: 502, after: "7"}
  unavailable: {status: 503, after: "Wed, 21 Oct 2099 07:28:00 GMT"}
  gateway-timeout: {status: 504, after: "7", typed: never, edition: 3}
steps:
  - daemon.answer: {op: $anyOp, with: &refusal {http: {status: $status, headers: {retry-after: $after, x-request-id: r7}, body: <h1>Not now</h1>}}}
    when: rest
  - daemon.answer: {op: initialize, with: *refusal}
    when: acp-http
  - daemon.answer: {op: upgrade, with: *refusal}
    when: acp-ws
  - call: {request: any, status: $status, replyHeaders: {retry-after: $after, x-request-id: r7}}
    when: fetch
  - call: {request: any, error: any}
    when: typed
