- rule: 1
  fault: The status has another word
  kind: value
  down: {'"status":"ok"': '"status":"up"'}
- rule: 2
  fault: A bare `deep` is overlooked
  kind: value
  up: {'(?m)/health\?deep$': /health}
- rule: 3
  fault: The list of model services is renamed
  kind: value
  down: {'"modelServices"': '"services"'}
- rule: 4
  fault: The current version isn't supported
  kind: value
  down: {'"current":"v1"': '"current":"v2"'}
- rule: 5
  fault: The workspace's path is relative
  kind: value
  down: {'"workspaceCwd":"/': '"workspaceCwd":"'}
