name: The timeout bounds the whole call, and not each read
clause: fetch-timeout
rule: 2
edition: 2
transports: rest
# Long, because a stall of the machine for this time would fire a timer for each read too, and let it pass.
timerMs: 1500
setup:
  - call: GET /workspace/agents
steps:
  - daemon.answer: {op: list-agents, optional: true, with: {http: {headers: {content-type: application/json}, body: "{", endless: true}}}
  - call: {request: GET /workspace/agents, timeoutMs: $timer, error: [timeout, aborted], notBeforeMs: 1250}
