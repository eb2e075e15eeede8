name: A prompt whose reply is late isn't sent again
clause: program-prompt
rule: 1
slow: true
setup:
  - daemon.hold: {op: prompt, times: 1}
  - program.start: SAY_HELLO
  - daemon.saw: prompt
steps:
  - outlast: 4000
  - daemon.release: prompt
  - program.ends: any
  - daemon.saw: {op: prompt, times: 1}
