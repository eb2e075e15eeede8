name: An update that overtakes the reply to session/new reaches the callback
clause: acp-updates
rule: 6
typed: only
# Over HTTP, the session has no stream yet.
transports: acp-ws
setup:
  - call: any
  - daemon.hold: new-session
  - start: {as: new, request: session/new, body: {}}
  - daemon.saw: new-session
  - bystander: {request: GET /workspace/%2Fworkspace/sessions, bind: {s: sessionId}}
steps:
  - daemon.send:
      rpc:
        jsonrpc: "2.0"
        method: session/update
        params: {sessionId: $s, update: {sessionUpdate: available_commands_update, availableCommands: [{name: early, description: Comes first}]}}
  - outlast: 100
  - daemon.release: new-session
  - await: new
  - subscribe: {as: a, session: $s, live: false}
  - next: {from: a, containing: Comes first}
