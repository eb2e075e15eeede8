name: A stream starts from a cursor
clause: tour
transports: sse
each:
  whole: {cursor: 0, awaited: {update: available_commands_update}}
  future: {cursor: 1000000, awaited: {type: state_resync_required}}
steps:
  - newSession: {as: s, listen: false}
  - listen: {session: $s, headers: {Last-Event-ID: $cursor}}
  - hear: $awaited
