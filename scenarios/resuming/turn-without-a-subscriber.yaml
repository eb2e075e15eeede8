name: On acp-http, a turn that nobody follows outlives a stream that is recycled
clause: resuming
rule: 6
edition: 3
transports: acp-http
setup:
  - session: s
  - start: {as: turn, request: POST /session/$s/prompt, body: {prompt: [{type: text, text: HANG}]}}
  - daemon.saw: prompt
  - daemon.open: {channel: session-stream, count: 1}
  - daemon.emit: {session: $s, notes: before}
steps:
  - daemon.sever: {how: end, channel: session-stream}
  # The daemon waits this long for a stream to come back.
  - daemon.open: {channel: session-stream, count: 1}
    withinMs: 10000
  - daemon.finish: {session: $s, stopReason: max_tokens}
  - await: {call: turn, reply: {stopReason: max_tokens}}
