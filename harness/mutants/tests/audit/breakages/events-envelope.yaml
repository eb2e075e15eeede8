- rule: 1
  fault: The envelope has no version
  kind: value
  only: /events
  down: {'"v":1,': ''}
- rule: 2
  fault: Every event has the same name
  kind: value
  down: {'(?m)^event: .*': 'event: message'}
- rule: 3
  fault: A notice has no time
  kind: value
  down: {'(replay_complete.*)serverTimestamp': '${1}time'}
- rule: 4
  fault: The originator is left out
  kind: value
  down: {'"originatorClientId"': '"client"'}
