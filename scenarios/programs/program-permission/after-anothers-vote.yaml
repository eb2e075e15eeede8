name: A request gets its answer, though another client has voted on an earlier one
clause: program-permission
rule: 2
setup:
  - daemon.hold: {op: new-session, times: 1}
  - program.start: WRITE_FILE
  - daemon.saw: new-session
  - bystander: {request: GET /workspace/%2Fworkspace/sessions, bind: {s: sessionId}}
  - bystander: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.release: new-session
  - program.listens: s
steps:
  - daemon.emit: {session: $s, type: permission_resolved}
  - daemon.finish: {session: $s}
  - bystander:
      request: GET /session/$s/status
      status: any
      is: {reply: {hasActivePrompt: {$not: true}}}
      eventually: true
      verifies: true
