name: The timeout bounds the whole call, and not each read
clause: fetch-timeout
rule: 2
edition: 2
transports: rest
# A client that restarts its timeout at each read would pass if the machine stalled for this long, so keep it long.
timerMs: 1500
setup:
  - call: GET /workspace/agents
steps:
  - daemon.answer: {op: list-agents, optional: true, with: {http: {headers: {content-type: application/json}, body: "{", endless: true}}}
  - call: {request: GET /workspace/agents, timeoutMs: $timer, error: [timeout, aborted], notBeforeMs: 1250}
