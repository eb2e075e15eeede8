name: Two connections use the same id at once
clause: two-clients
rule: 1
transports: acp
each:
  number: {id: 70}
  text: {id: same}
setup:
  - connect: {as: main}
  - connect: {as: other}
steps:
  # One succeeds and one fails, so that the responses can be told apart.
  - ask: {by: other, acp: _audit/unknown, id: $id, as: theirs}
  - ask: {acp: session/new, id: $id, reply: {sessionId: {$type: string}}}
  - answer: {to: theirs, rpcError: {}}
  - ask: {acp: _audit/fence, id: fence, rpcError: {}}
  - ask: {by: other, acp: _audit/fence, id: fence, rpcError: {}}
  - heard: {type: reply, where: {message: {id: $id}}, count: 1}
  - heard: {by: other, type: reply, where: {message: {id: $id}}, count: 1}
