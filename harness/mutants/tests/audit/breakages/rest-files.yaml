- rule: 1
  fault: The hash doesn't name its algorithm
  kind: value
  down: {'"sha256:': '"'}
- rule: 2
  fault: A part is passed off as the whole
  kind: value
  down: {'"truncated":true': '"truncated":false'}
- rule: 3
  fault: The window isn't read
  kind: value
  up: {'&offset=1&maxBytes=1': ''}
- rule: 4
  fault: A folder has another word
  kind: value
  down: {'"directory"': '"folder"'}
- rule: 6
  fault: An entry doesn't say whether it is ignored
  kind: value
  down: {'"ignored"': '"hidden"'}
- rule: 7
  fault: Matches are absolute
  kind: value
  down: {'"matches":\["': '"matches":["/workspace/'}
- rule: 8
  fault: The answer may be cached
  kind: value
  down: {'cache-control: .*\n': ''}
- rule: 9
  fault: A missing file is the daemon's error
  kind: status
  down: {'^404': '500'}
- rule: 10
  fault: A step up is dropped
  kind: value
  up: {'path=\.\./': path=}
- rule: 11
  fault: Too many results are capped in silence
  kind: status
  up: {maxResults=50001: maxResults=50000}
- rule: 12
  fault: A path outside is forbidden
  kind: status
  down: {'^400': '403'}
- rule: 13
  fault: The hash is that of the part
  kind: value
  only: maxBytes=1
  down: {'sha256:[0-9a-f]{8}': 'sha256:12345678'}
