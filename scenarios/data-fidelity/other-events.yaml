name: Text arrives exactly in the events that ACP doesn't send as updates
clause: data-fidelity
rule: 1
edition: 3
each:
  permission-request:
    type: permission_request
    data: {requestId: probe, sessionId: $s, toolCall: {toolCallId: probe, title: &text "a\u2028b\u2029c\0d\r\ne\u0301 \uFEFF[DONE] \\u0041 "}, options: []}
  notification: {typed: never, type: session_metadata_updated, data: {sessionId: $s, tag: probe, title: *text}}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - daemon.emit: {session: $s, type: $type, data: $data}
  - next: {from: a, containing: probe, bind: {title: title}}
  - check: {that: title, is: *text}
