- rule: 1
  fault: The receipt has no cursor
  kind: value
  only: /prompt
  down: {lastEventId: cursor}
- rule: 2
  fault: The receipt's cursor is past the start of the turn
  kind: value
  only: /prompt
  down: {'"lastEventId":\d+': '"lastEventId":4'}
- rule: 3
  fault: The end has no reason
  kind: value
  down: {stopReason: reason}
- rule: 4
  fault: The error has no message
  kind: value
  down: {'(turn_error.*)"message"': '$1"text"'}
- rule: 6
  fault: The originator is left out
  kind: value
  down: {'"originatorClientId"': '"client"'}
- rule: 7
  fault: A turn ends twice
  kind: too-many
  down: {'(?s).*"turn_complete".*': "$0\n\n$0"}
- rule: 7
  fault: The error names no session
  kind: value
  scenario: failed
  down: {'(turn_error.*)"sessionId"': '$1"session"'}
