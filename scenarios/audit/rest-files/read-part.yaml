name: A part of a file tells of the whole
clause: rest-files
rule: 2
transports: rest
setup:
  - assume: {that: capabilities, is: {features: {$some: workspace_file_read}}, or: the daemon lacks workspace_file_read}
  - http: {request: 'GET /stat?path=README.md', status: any, bind: {file: ''}}
  - assume: {that: file, is: {sizeBytes: {$allOf: [{$atLeast: 8}, {$atMost: 65536}]}}, or: no small README.md is there}
  - http: {request: 'GET /file?path=README.md', bind: {size: /sizeBytes}}
steps:
  - http:
      request: GET /file?path=README.md&maxBytes=1
      reply: {truncated: true, sizeBytes: $size}
