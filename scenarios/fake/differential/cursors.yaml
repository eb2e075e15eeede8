name: A stream resumes from every kind of place in a full ring
clause: x-differential
daemon: {ringSize: 32}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp-http, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  # The real daemon sends this at no fixed time, and it would shift the ring.
  - listen: {session: $s, as: early, headers: {last-event-id: 0}}
  - hear: {stream: early, update: available_commands_update} # not compared: frames
  - {when: rest, hangUp: early}
  - listen: $s
steps:
  - ask: {as: turn, acp: session/prompt, session: $s, headers: $me, body: {prompt: [{type: text, text: SAY_HELLO}]}}
  - hear: turn_complete
  # Each command makes two events, so these fill the ring.
  - repeat:
      times: 15
      steps:
        - ask: &shell {rest: POST /session/$s/shell, acp: _qwen/session/shell, session: $s, headers: $me, body: {command: "true"}}
        - hear: {type: user_shell_result, bind: {earlier: /id}}
  - ask: *shell
  - hear: {type: user_shell_result, bind: {last: /id}}

  # On `acp-http`, each new stream ends the one before.
  - listen: {session: $s, as: behind, headers: {last-event-id: $earlier}}
  - hear: {stream: behind, type: replay_complete, is: {data: {replayedCount: 2, lastEventId: $last}}}
  - heard: {stream: behind, where: &numbered {id: {$type: integer}}, count: 2, ids: consecutive, inOrder: [{id: $last}]}
  - {when: acp-http, hear: {stream: session, type: end}}

  - listen: {session: $s, as: current, headers: {last-event-id: $last}}
  - hear: {stream: current, type: replay_complete, is: {data: {replayedCount: 0, lastEventId: {$absent: true}}}}
  - heard: {stream: current, where: *numbered, count: 0}
  - {when: acp-http, hear: {stream: behind, type: end}}

  - listen: {session: $s, as: evicted, headers: {last-event-id: 1}}
  - hear: {stream: evicted, type: state_resync_required, is: {data: {reason: ring_evicted, lastDeliveredId: 1}},
           bind: {first: earliestAvailableId}}
  - hear: {stream: evicted, where: *numbered, is: {id: $first}}
  - hear: {stream: evicted, type: replay_complete, is: {data: {replayedCount: 32, lastEventId: $last}}}
  - heard: {stream: evicted, where: *numbered, count: 32, ids: consecutive, inOrder: [{id: $last}]}
  - {when: acp-http, hear: {stream: current, type: end}}

  - listen: {session: $s, as: ahead, headers: {last-event-id: 9999}}
  - hear: {stream: ahead, type: state_resync_required, is: {data: {reason: epoch_reset, lastDeliveredId: 9999}},
           bind: {first: earliestAvailableId}}
  - hear: {stream: ahead, where: *numbered, is: {id: $first}}
  - hear: {stream: ahead, type: replay_complete, is: {data: {replayedCount: 32, lastEventId: $last}}}
  - heard: {stream: ahead, where: *numbered, count: 32, ids: consecutive, inOrder: [{id: $last}]}
  - {when: acp-http, hear: {stream: evicted, type: end}}

  - listen: {session: $s, as: stale, headers: {last-event-id: $last, x-qwen-event-epoch: stale}}
  - hear: {stream: stale, type: state_resync_required, is: {data: {detail: epoch_mismatch, lastDeliveredId: $last}},
           bind: {first: earliestAvailableId}}
  - hear: {stream: stale, where: *numbered, is: {id: $first}}
  - hear: {stream: stale, type: replay_complete, is: {data: {replayedCount: 32, lastEventId: $last}}}
  - heard: {stream: stale, where: *numbered, count: 32, ids: consecutive, inOrder: [{id: $last}]}
  - {when: acp-http, hear: {stream: ahead, type: end}}
