name: A byte that isn't UTF-8 reads as U+FFFD
clause: framing
rule: 14
transports: sse
each:
  in-a-comment: {comment: "caf\xE9", sent: cafe, read: cafe}
  in-an-event: {comment: cafe, sent: "caf\xE9!", read: "caf\uFFFD!"}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - daemon.send:
      session: $s
      latin1: true
      raw: |+
        : $comment
        data: {"v":1,"type":"session_update","data":{"sessionId":"$s","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"$sent"}}}}

    when: rest
  - daemon.send:
      session: $s
      latin1: true
      raw: |+
        : $comment
        data: {"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"$s","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"$sent"}}}}

    when: acp-http
  - next: {from: a, containing: $read}
  - daemon.emit: {session: $s, notes: after}
  - receive: {from: a, notes: after}
