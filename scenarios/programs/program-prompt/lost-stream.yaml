name: A prompt isn't sent again when its stream is lost
clause: program-prompt
rule: 1
each:
  reset: {how: reset}
  closed: {how: close}
  ended: {how: end}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.sever: $how
  - program.listens: s
  - daemon.saw: {op: prompt, times: 1}
  - daemon.finish: {session: $s}
  - program.ends: any
  - daemon.saw: {op: prompt, times: 1}
