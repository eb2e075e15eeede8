name: The journal has a body that isn't JSON as its text
clause: x-scripting
rule: 6
transports: rest
steps:
  - http: {request: PUT /team/widgets/7, headers: {Content-Type: null}, rawBody: 'a,b', status: 404}
  - daemon.saw: {op: unknown, body: 'a,b'}
