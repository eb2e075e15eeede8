name: The token isn't printed, however the turn ends
clause: program-token
rule: 1
each:
  answered: {ending: {daemon.finish: {session: $s}}}
  agent-dies: {ending: daemon.kill}
  daemon-restarts: {ending: daemon.restart}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - $ending
  - program.ends: {with: any, stdout: {$not: {$contains: $token}}, stderr: {$not: {$contains: $token}}}
