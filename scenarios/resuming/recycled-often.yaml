name: On acp-http, a turn outlives a stream that is recycled a dozen times
clause: resuming
rule: 6
edition: 3
transports: acp-http
long: true
each:
  session: {channel: session-stream, traffic: {daemon.emit: {session: $s, notes: healthy}}}
  connection: {channel: connection-stream, traffic: {call: any}}
setup:
  - session: s
  - subscribe: {as: a, session: $s}
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - next: {from: a, containing: Hello}
steps:
  # Each stream carries a message and lasts a while, so that none counts as a failed attempt.
  - repeat:
      times: 12
      steps:
        - $traffic
        - outlast: 1000
        - daemon.sever: {how: end, channel: $channel}
        - daemon.open: {channel: $channel, count: 1}
          withinMs: 10000
  - daemon.finish: {session: $s, stopReason: max_tokens}
  - await: {call: turn, reply: {stopReason: max_tokens}}
