name: A large message in many small pieces is read in a moment
clause: framing
rule: 13
slow: true
# A parser that starts over with each of the 4,096 pieces goes through 8 GiB. A limit on size is for other rules to judge.
each:
  event:
    cause: {daemon.emit: {session: $s, notes: large, size: 4194304}}
    effect: {receive: {from: a, notes: large, or: error}}
  reply:
    cause: {daemon.answer: {op: $anyOp, with: {result: {sessions: [], nextCursor: {$repeat: {text: abcdefgh, times: 524288}}}}}}
    effect: {call: {request: any, status: any, error: any}}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
steps:
  - daemon.framing: {chunk: 1024}
    when: acp-http
  - daemon.framing: {chunk: 1024, replyChunk: 1024}
    when: rest
  - daemon.framing: {fragment: 1024}
    when: acp-ws
  - $cause
  - $effect
