name: A turn doesn't wait for ever for the program's vote
clause: program-permission
rule: 1
setup:
  - program.start: WRITE_FILE
  - program.listens: s
steps:
  # Any vote ends the turn, and so does a cancel. In some modes the agent doesn't ask.
  - bystander:
      request: GET /session/$s/status
      status: any
      is: {reply: {hasActivePrompt: {$not: true}}}
      eventually: true
      verifies: true
