name: A success has the status that REST gives
clause: status-fidelity
rule: 1
each:
  new-session: {request: POST /session, body: {sessionScope: thread}, status: 200}
  create-agent: {request: POST /workspace/agents, body: {name: a-$unique, description: A probe, systemPrompt: Answer briefly and stop., scope: workspace}, status: 201}
  list-agents: {request: GET /workspace/agents, body: null, status: 200}
  # Posting to a session creates nothing, so it is no 201.
  heartbeat: {request: POST /session/$s/heartbeat, body: {}, status: 200}
  rename: {request: PATCH /session/$s/metadata, body: {displayName: demo}, status: 200}
  resume: {request: POST /session/$s/resume, body: {}, status: 200, edition: 3}
steps:
  - session: s
  - call: {request: $request, body: $body, status: $status, ok: true}
