- rule: 1
  fault: The code is left out
  kind: value
  down: {'"code":"session_not_found"': '"kind":"session_not_found"'}
- rule: 2
  fault: A refusal is called HTML
  kind: value
  down: {'^(4(?s:.*))application/json': '${1}text/html'}
- rule: 3
  fault: The parser's error is taken for the daemon's own
  kind: status
  down: {'^400': '500'}
- rule: 5
  fault: Every unknown route gives the web page
  kind: status
  down: {'^404': '200'}
- rule: 6
  fault: An empty prompt is accepted
  kind: status
  up: {'"prompt":\[\]': '"prompt":[{"type":"text","text":""}]'}
- rule: 7
  fault: The level of detail isn't read
  kind: status
  up: {eventDetailMode: detailMode}
