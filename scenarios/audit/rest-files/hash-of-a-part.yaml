name: A part of a file is no longer than asked, and has the hash of the whole
clause: rest-files
rule: 13
transports: rest
setup:
  - assume: {that: capabilities, is: {features: {$some: workspace_file_read}}, or: the daemon lacks workspace_file_read}
  - http: {request: 'GET /stat?path=README.md', status: any, bind: {file: ''}}
  - assume: {that: file, is: {sizeBytes: {$allOf: [{$atLeast: 8}, {$atMost: 65536}]}}, or: no small README.md is there}
  - http: {request: 'GET /file?path=README.md', bind: {hash: /hash}}
steps:
  - http:
      request: GET /file?path=README.md&maxBytes=1
      reply: {returnedBytes: {$atMost: 1}, hash: $hash}
