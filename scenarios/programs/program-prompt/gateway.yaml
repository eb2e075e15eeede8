name: A prompt isn't sent again when a proxy has lost its reply
clause: program-prompt
rule: 1
transports: rest
each:
  bad-gateway: {status: 502}
  timeout: {status: 504}
setup:
  - daemon.hold: {op: prompt, times: 1}
  - daemon.answer: {op: prompt, with: {http: {status: $status}}, times: 1}
  - program.start: SAY_HELLO
  - daemon.saw: {op: prompt, bind: {s: /session}}
  # A scripted answer starts no turn. This does, so that a program that looks finds its prompt in the session.
  - bystander: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: SAY_HELLO}]}}
steps:
  - daemon.release: prompt
  - program.ends: any
  - daemon.saw: {op: prompt, times: 1}
