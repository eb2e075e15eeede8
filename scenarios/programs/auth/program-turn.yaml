name: Every request of a program's turn has the token
clause: auth
rule: 1
each:
  answer: {prompt: SAY_HELLO}
  vote: {prompt: WRITE_FILE}
steps:
  - program.start: $prompt
  - program.ends: any
  - daemon.saw: {authorized: false, times: 0}
