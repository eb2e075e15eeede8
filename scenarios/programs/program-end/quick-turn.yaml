name: A program ends when its turn is over before the 202
clause: program-end
rule: 2
transports: sse
setup:
  - daemon.hold: prompt
    when: rest
  - daemon.hold: {op: prompt, stage: ack}
    when: acp-http
  - program.start: SAY_HELLO
  - daemon.saw: prompt
steps:
  - outlast: 200
  - daemon.release: prompt
  - program.ends: any
