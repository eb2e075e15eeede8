name: A prompt isn't sent again when its turn is lost
clause: program-prompt
rule: 1
each:
  agent-dies: {mishap: daemon.kill}
  daemon-restarts: {mishap: daemon.restart}
  cancelled: {mishap: {bystander: POST /session/$s/cancel}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - $mishap
  - program.ends: any
  - daemon.saw: {op: prompt, times: 1}
