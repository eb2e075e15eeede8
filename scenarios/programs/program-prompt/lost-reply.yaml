name: A prompt whose reply is lost isn't sent again
clause: program-prompt
rule: 1
each:
  reset: {how: reset, stage: reply}
  closed: {how: close, stage: reply}
  acknowledgement: {transports: acp-http, how: reset, stage: ack}
setup:
  - daemon.hold: {op: prompt, stage: $stage, times: 1}
  - program.start: SAY_HELLO
  - daemon.saw: prompt
steps:
  - daemon.sever: $how
  - daemon.release: prompt
  - program.ends: any
  - daemon.saw: {op: prompt, times: 1}
