name: The late reply to an aborted call is ignored
clause: abort-ordinary
each:
  result: {late: {result: {caller: aborted}}}
  error: {late: {error: {}}}
setup:
  - daemon.hold: list-agents
  - daemon.answer: {op: list-agents, with: $late, times: 1}
  - daemon.answer: {op: list-agents, with: {result: {caller: later}}, times: 1}
  - start: {as: aborted, request: GET /workspace/agents}
  - daemon.saw: list-agents
steps:
  - abort: aborted
  - await: {call: aborted, error: aborted}
  - start: {as: later, request: GET /workspace/agents}
  - daemon.saw: {op: list-agents, atLeast: 2}
  - daemon.release: list-agents
  - await: {call: later, reply: {caller: later}}
