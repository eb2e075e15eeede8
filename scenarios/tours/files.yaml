name: The workspace's folder
clause: tour
each:
  list: {rest: "GET /list?path=.", acp: _qwen/file/list, params: {path: .}}
  stat: {rest: "GET /stat?path=.", acp: _qwen/file/stat, params: {path: .}}
  glob: {rest: "GET /glob?pattern=no-such-file", acp: _qwen/file/glob, params: {pattern: no-such-file}}
steps:
  - assume: {that: capabilities, is: {features: {$some: workspace_file_read}}, or: the daemon reads no files}
  - ask: {rest: $rest, acp: $acp, params: $params, status: any}
