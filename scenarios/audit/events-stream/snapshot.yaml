name: A stream can start with the session's state
clause: events-stream
rule: 6
transports: rest
setup:
  - newSession: {as: s, listen: false}
  - http: {request: POST /session/$s/approval-mode, body: {mode: plan}}
  - listen: {session: $s, as: live, query: snapshot=1}
  - listen: {session: $s, as: resumed, query: snapshot=1, headers: {Last-Event-ID: '0'}}
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Fence}}
steps:
  - hear: {stream: live, where: {message: {$type: object}}, is: {type: session_snapshot}}
  - hear: {stream: resumed, where: {data: {displayName: Fence}}}
  - heard: {stream: resumed, inOrder: [{type: replay_complete}, {type: session_snapshot}]}
  - heard:
      stream: resumed
      after: {type: replay_complete}
      before: {type: session_snapshot}
      where: {message: {$type: object}}
      count: 0
