name: A team's route is answered, held and journalled
clause: x-scripting
rule: 3
transports: rest
daemon: {prefix: /under}
steps:
  - daemon.answer: {op: &widgets 'put /team/widgets/{id}/', with: {result: {n: 1}}, times: 1}
  - daemon.hold: *widgets
  - http: {request: POST /team/widgets/7, body: {}, status: 404}
  - http: {request: PUT /team/widgets, body: {}, status: 404}
  - http: {request: PUT /team/widgets/7/8, body: {}, status: 404}
  - start: {as: put, request: PUT /team/widgets/7?a=1&a=2&b=, body: {size: 3}}
  - daemon.saw: {op: *widgets, query: {$exactly: {a: ['1', '2'], b: ''}}, body: {$exactly: {size: 3}}, bind: {route: /route}}
  - check: {that: route, is: PUT /team/widgets/7}
  - pending: put
  - daemon.release: *widgets
  - await: {call: put, status: 200, reply: {$exactly: {n: 1}}}
