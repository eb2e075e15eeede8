name: SIGINT cancels the turn
clause: program-interrupt
rule: 1
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - program.interrupt
  # This asks for 8 s. After 10, the daemon would cancel a turn on `acp-http` by itself.
  - bystander:
      request: GET /session/$s/status
      status: any
      is: {reply: {hasActivePrompt: {$not: true}}}
      eventually: true
      verifies: true
    withinMs: 16000
