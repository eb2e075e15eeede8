name: A path can't leave the workspace
clause: rest-files
rule: 10
transports: rest
# No file has this name, so even a daemon that fails shows nothing from outside.
each:
  parent: {request: 'GET /file?path=../$unique', status: 4xx}
  absolute: {request: 'GET /stat?path=/$unique', status: 4xx}
  detour: {request: 'GET /list?path=$unique/../../$unique', status: 4xx}
  status: {rule: 12, request: 'GET /file?path=../$unique', status: 400}
setup:
  - assume: {that: capabilities, is: {features: {$some: workspace_file_read}}, or: the daemon lacks workspace_file_read}
  - assume: {that: workspace, is: {$not: /}, or: nothing lies outside the workspace}
steps:
  - http: {request: $request, status: $status, reply: {errorKind: path_outside_workspace}}
