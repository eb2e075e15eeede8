name: A replay says how long it was
clause: events-replay
rule: 8
transports: sse
setup:
  - newSession: {as: s, listen: false}
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Replayed}}
steps:
  - listen: {session: $s, as: whole, headers: {Last-Event-ID: '0'}}
  - hear: {stream: whole, type: replay_complete, bind: {count: /data/replayedCount}}
  - heard: {stream: whole, before: {type: replay_complete}, where: {id: {$type: integer}}, count: $count}
  # In a new session, that count is also the newest id. So this replay is empty, unless an event has come since.
  - listen: {session: $s, as: tail, headers: {Last-Event-ID: $count}}
  - hear: {stream: tail, type: replay_complete, bind: {more: /data/replayedCount}}
  - heard: {stream: tail, before: {type: replay_complete}, where: {id: {$type: integer}}, count: $more}
