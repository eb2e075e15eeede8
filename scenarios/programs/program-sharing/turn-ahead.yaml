name: A program whose prompt is queued waits for its own turn
clause: program-sharing
rule: 1
each:
  answered: {reason: end_turn}
  cancelled: {reason: cancelled}
setup:
  - daemon.hold: {op: new-session, times: 1}
  - program.start: HANG
  - daemon.saw: new-session
  - bystander: {request: GET /workspace/%2Fworkspace/sessions, bind: {s: sessionId}}
  - bystander: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.release: new-session
  - program.listens: s
steps:
  - daemon.finish: {session: $s, stopReason: $reason}
  - daemon.emit: {session: $s, chunks: own-answer}
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: own-answer}
