name: An odd frame on the connection's stream costs a call no more than it would cost a subscription
clause: framing
rule: 8
edition: 3
transports: acp-http
each:
  not-json: {raw: "data: <html>Bad Gateway</html>\n\n", outcome: &either {call: due, reply: $anyReply, error: any}}
  json-but-no-message: {raw: "data: []\n\n", outcome: *either, rule: 11}
  empty-data: {raw: "data:\n\n", outcome: &reply {call: due, reply: $anyReply}, rule: 10}
  other-fields: {raw: "retry: 10\nfuture: field\n\n\n\n", outcome: *reply, rule: 1}
  invalid-byte: {raw: ": caf\xE9\n\n", outcome: *reply, rule: 14}
setup:
  - call: {request: any, reply: $anyReply}
  - daemon.hold: $anyOp
  - start: {as: due, request: any}
  - daemon.saw: {op: $anyOp, atLeast: 2}
steps:
  - daemon.send: {raw: $raw, latin1: true}
  - daemon.release: $anyOp
  - await: $outcome
