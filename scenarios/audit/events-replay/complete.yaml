name: A replay says when it is over
clause: events-replay
rule: 2
transports: sse
setup:
  - newSession: {as: s, listen: false}
  - http: {request: PATCH /session/$s/metadata, body: {displayName: Replayed}}
steps:
  - listen: {session: $s, as: whole, headers: {Last-Event-ID: '0'}}
  - hear:
      stream: whole
      where: {type: replay_complete, data: {replayedCount: {$type: integer}}}
      unless: {type: replay_complete, data: {replayedCount: {$not: {$type: integer}}}}
      or: the replay's end has no count, from which to ask for an empty one
      bind: {count: /data/replayedCount}
  # In a new session, that count is also the newest id. So this replay is empty, unless an event has come since.
  - listen: {session: $s, as: tail, headers: {Last-Event-ID: $count}}
  - hear: {stream: tail, type: replay_complete}
