name: On ACP, the fields of a stream error stand beside its kind
clause: x-scripting
rule: 4
setup:
  - newSession: s
steps:
  - daemon.emit: {type: stream_error, data: {error: x}}
  - hear: {type: stream_error, is: {data: {$exactly: {error: x}}}}
    when: rest
  - hear: {type: stream_error, is: {message: {params: {$exactly: {kind: stream_error, error: x}}}}}
    when: acp
