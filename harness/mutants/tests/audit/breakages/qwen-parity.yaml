- rule: 1
  fault: A name that is given on ACP doesn't reach REST
  kind: value
  only: ^GET /session/.*/status
  down: {'"displayName"': '"note"'}
- rule: 3
  fault: ACP calls the text by another name
  kind: value
  only: ^(GET|POST) /acp
  down: {'"content":': '"text":'}
- rule: 4
  fault: The kind is left out
  kind: value
  down: {'"errorKind"': '"note"'}
