name: An earlier turn of a shared session is not printed
clause: program-sharing
rule: 2
transports: rest
setup:
  - bystander: {request: POST /session, body: {}, bind: {shared: sessionId}}
  - bystander: {request: POST /session/$shared/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.emit: {session: $s, chunks: own-answer}
  - daemon.finish: {session: $s}
  - program.ends: {with: any, answer: own-answer, stdout: {$not: {$contains: world.}}}
