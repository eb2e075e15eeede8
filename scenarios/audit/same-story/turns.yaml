name: Three clients, one on each wire, watch the same turns
clause: same-story
each:
  # Notices and replies belong to one stream, and ACP words a permission request in its own way. REST leaves the text
  # of each skill out of the commands, on purpose.
  events:
    rule: 1
    transports: [rest, acp-ws]
    frames: &listed
      message: {$type: object}
      type: {$not: {$oneOf: [reply, permission_request, slow_client_warning]}}
      update: {$not: available_commands_update}
      data: {$not: {sessionUpdate: available_commands_update}}
    one: /type
    other: /data
    sameUpdates: {$oneOf: [$exactly: $nested, $exactly: $flat]}
  permission:
    rule: 2
    transports: rest
    frames: {type: permission_request}
    one: /data/toolCall
    other: /data/options
    sameUpdates: {$type: array}
setup:
  - newSession: s
  - http: {request: POST /session/$s/approval-mode, body: {mode: default}}
  - connect: {as: rest, wire: rest}
  - connect: {as: sse, wire: acp-http}
  - connect: {as: socket, wire: acp-ws}
  - ask: {by: sse, acp: session/load, session: $s}
  - ask: {by: socket, acp: session/load, session: $s}
  - listen: {by: rest, session: $s}
  - listen: {by: sse, session: $s}
  - listen: {by: socket, session: $s}
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Start}}
  - ask:
      as: turn
      acp: session/prompt
      session: $s
      body: {prompt: [{type: text, text: Create the file $unique.txt with the word hi in it. WRITE_FILE}]}
  - hear:
      type: permission_request
      unless: {type: {$oneOf: [turn_complete, turn_error]}}
      or: the model asked for no permission
  - http: {request: POST /session/$s/cancel}
  - http:
      request: POST /session/$s/prompt
      body: {prompt: [{type: text, text: Forget the file. Say hello. Use no tool. SAY_HELLO}]}
      bind: {second: /promptId}
  - hear:
      where:
        $oneOf: [{type: permission_request}, {type: {$oneOf: [turn_complete, turn_error]}, data: {promptId: $second}}]
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Stop}}
  - hear: {by: rest, where: &stop {data: {displayName: Stop}}}
  - heard:
      by: rest
      after: &start {data: {displayName: Start}}
      before: *stop
      where: $frames
      collect: {ones: $one}
  - heard: {by: rest, after: *start, before: *stop, where: $frames, type: &other {$not: session_update}, collect: {others: $other}}
  # On REST, the daemon puts an update under `data.update`, and its documents show it as `data`. Either will do.
  - heard: {by: rest, after: *start, before: *stop, type: session_update, where: *listed, collect: {nested: /data/update, flat: /data}}
steps:
  - hear: {by: sse, where: *stop}
  - heard: {by: sse, after: *start, before: *stop, where: $frames, collect: {sseOnes: $one}}
  - check: {that: sseOnes, is: {$exactly: $ones}}
  - heard: {by: sse, after: *start, before: *stop, where: $frames, type: *other, collect: {sseOthers: $other}}
  - check: {that: sseOthers, is: {$exactly: $others}}
  - heard: {by: sse, after: *start, before: *stop, type: session_update, where: *listed, collect: {sseUpdates: /data/update}}
  - check: {that: sseUpdates, is: $sameUpdates}
  - hear: {by: socket, where: *stop}
  - heard: {by: socket, after: *start, before: *stop, where: $frames, collect: {socketOnes: $one}}
  - check: {that: socketOnes, is: {$exactly: $ones}}
  - heard: {by: socket, after: *start, before: *stop, where: $frames, type: *other, collect: {socketOthers: $other}}
  - check: {that: socketOthers, is: {$exactly: $others}}
  - heard: {by: socket, after: *start, before: *stop, type: session_update, where: *listed, collect: {socketUpdates: /data/update}}
  - check: {that: socketUpdates, is: $sameUpdates}
