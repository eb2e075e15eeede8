version: 1
steps:
  - daemon.answer: {op: GET /team/widgets, with: {result: {widgets: []}}}
  - daemon.answer: {op: health, times: 1, with: {http: {status: 503, headers: {retry-after: "1"}}}}
rules:
  - when: flaky
    steps:
      - say: "Half an "
      - daemon.sever: {how: reset, session: $session}
      - say: answer.
  - when: slow
    steps:
      - daemon.hold: heartbeat
      - daemon.saw: {op: heartbeat, session: $session}
      - wait: 2000
      - daemon.release: heartbeat
  - when: outage
    steps:
      - daemon.reach: refuse
      - daemon.restart
      - wait: 2000
      - daemon.reach: up
  - when: crash
    steps:
      - daemon.kill
