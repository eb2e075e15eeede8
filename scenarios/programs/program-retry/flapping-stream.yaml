name: A program pauses when each new stream ends at once
clause: program-retry
rule: 1
transports: sse
slow: true
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.answer: {op: events, with: {http: {headers: {content-type: text/event-stream}}}, optional: true}
  - daemon.sever: {how: end, channel: session-stream}
  - outlast: 2000
  - daemon.saw: {op: events, atMost: 32}
