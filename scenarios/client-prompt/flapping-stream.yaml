name: The client's prompt doesn't ask in a tight loop for a stream that ends as soon as it opens
clause: client-prompt
rule: 8
edition: 3
transports: rest
setup:
  - session: s
  - prompt: {as: turn, session: $s, text: HANG}
  - daemon.saw: prompt
  - daemon.open: {channel: session-stream, count: 1}
steps:
  - daemon.answer: {op: events, optional: true, with: {http: {headers: {content-type: text/event-stream}}}}
  - daemon.sever: {how: end, channel: session-stream}
  - outlast: 600
  - daemon.saw: {op: events, atMost: 32}
