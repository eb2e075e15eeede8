name: A program whose prompt is queued leaves the running turn alone
clause: program-sharing
transports: rest
each:
  text:
    rule: 2
    meanwhile: {daemon.emit: {session: $s, chunks: anothers-answer}}
    check: {check: {that: stdout, is: {$not: {$contains: anothers-answer}}}}
  permission:
    rule: 3
    meanwhile: {daemon.emit: {session: $s, type: permission_request}}
    check: {daemon.saw: {op: vote, times: 0}}
  interrupted:
    rule: 4
    meanwhile: program.interrupt
    check: {daemon.saw: {op: cancel, times: 0}}
setup:
  - daemon.hold: {op: new-session, times: 1}
  - program.start: SAY_HELLO
  - daemon.saw: new-session
  - bystander: {request: GET /workspace/%2Fworkspace/sessions, bind: {s: sessionId}}
  - bystander: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.release: new-session
  - program.listens: s
steps:
  - $meanwhile
  - outlast: 200
  - daemon.finish: {session: $s}
  - program.ends: {with: any, bind: {stdout: stdout}}
  - $check
