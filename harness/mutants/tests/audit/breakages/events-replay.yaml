- rule: 1
  fault: The cursor is ignored
  kind: too-few
  up: {'last-event-id': 'x-ignored'}
- rule: 1
  fault: The replay starts at the beginning
  kind: value
  up: {'last-event-id: \d+': 'last-event-id: 0'}
- rule: 2
  fault: An empty replay has no end
  kind: timeout
  down: {'(?s).*"replayedCount":0.*': ''}
- rule: 3
  fault: A malformed cursor is read as far as it has digits
  kind: too-many
  up: {'last-event-id: 0abc': 'last-event-id: 0'}
- rule: 4
  fault: The reset isn't announced
  kind: value
  down: {'(?s).*state_resync_required.*': ''}
- rule: 5
  fault: The gap isn't announced
  kind: value
  down: {'(?s).*state_resync_required.*': ''}
- rule: 6
  fault: The reply overtakes the text
  kind: too-many
  late: agent_message_chunk
  until: '"result".*stopReason'
- rule: 7
  fault: The notice has no cursor
  kind: value
  down: {lastDeliveredId: cursor}
- rule: 8
  fault: The count is wrong
  kind: too-few
  down: {'"replayedCount":': '"replayedCount":1'}
