name: A close that another client's turn prevents gives 409, and ends nothing
clause: other-clients
rule: 3
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - bystander:
      request: POST /acp
      body: {jsonrpc: "2.0", id: 0, method: initialize, params: {protocolVersion: 1}}
      bind: {other: connectionId}
  - bystander:
      request: POST /acp
      headers: {acp-connection-id: $other}
      body: {jsonrpc: "2.0", id: 1, method: session/resume, params: {sessionId: $s}}
  - bystander:
      request: POST /acp
      headers: {acp-connection-id: $other}
      body: {jsonrpc: "2.0", id: 2, method: session/prompt, params: {sessionId: $s, prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
steps:
  - call: {request: DELETE /session/$s, status: [4xx, 5xx]}
  - daemon.emit: {session: $s, notes: after}
  - receive: {from: a, notes: after}
