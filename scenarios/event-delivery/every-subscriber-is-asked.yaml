name: Every subscriber of a session gets its permission request
clause: event-delivery
rule: 2
edition: 3
typed: never
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - subscribe: {as: b, session: $s}
  - daemon.emit: {session: $s, notes: both}
  - receive: {from: a, notes: both}
  - receive: {from: b, notes: both}
steps:
  - daemon.emit:
      session: $s
      type: permission_request
      data: {requestId: request-1, sessionId: $s, toolCall: {toolCallId: call-1, title: "[note request]"}, options: []}
  - daemon.emit: {session: $s, notes: after}
  - receive: {from: a, notes: [request, after]}
  - receive: {from: b, notes: [request, after]}
