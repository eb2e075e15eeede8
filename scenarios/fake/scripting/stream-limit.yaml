name: One stream too many gives an ACP connection an error
clause: x-scripting
rule: 2
transports: acp-ws
daemon: {maxStreams: 1}
setup:
  - newSession: s
  - connect: {as: other}
  - ask: {by: other, acp: session/resume, session: $s}
steps:
  - ask: {by: other, as: attach, acp: _qwen/session/heartbeat, session: $s}
  - hear: {by: other, type: stream_error, is: {message: {params: {error: EventBus subscriber limit reached (1)}}}}
