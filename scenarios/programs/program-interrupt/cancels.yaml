name: SIGINT cancels the turn
clause: program-interrupt
rule: 1
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - program.interrupt
  - bystander:
      request: GET /session/$s/status
      status: any
      is: {reply: {hasActivePrompt: {$not: true}}}
      eventually: true
      verifies: true
    when: [rest, acp-ws]
  # Here the turn's end proves nothing: the daemon cancels it 10 s after the program has gone.
  - daemon.saw: {op: {$oneOf: [cancel, close-session, delete-sessions, disconnect]}}
    when: acp-http
