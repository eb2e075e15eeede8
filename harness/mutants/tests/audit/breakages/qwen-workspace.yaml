- rule: 1
  fault: A cell has a status of its own making
  kind: value
  only: /workspace/
  down: {'"status":"ok"': '"status":"fine"'}
- rule: 2
  fault: A variable's value is shown
  kind: value
  down: {'"kind":"env_var"': '"kind":"env_var","value":"secret"'}
- rule: 5
  fault: Git isn't checked
  kind: value
  down: {'"kind":"git"': '"kind":"npm"'}
- rule: 6
  fault: A tool doesn't say whether it is enabled
  kind: value
  down: {'"enabled"': '"active"'}
