name: A file's format is chosen only on REST, and then stays
clause: x-scripting
rule: 1
transports: acp
daemon: {}
setup:
  - http: {request: POST /file/write, body: {path: rest, content: "a\n", mode: create, bom: true, lineEnding: crlf}}
  - ask: {acp: _qwen/file/write, params: {path: acp, content: "a\n", mode: create, bom: true, lineEnding: crlf}}
steps:
  - http:
      request: POST /file/edit
      body: &edit
        path: rest
        oldText: a
        newText: "b\n"
        expectedHash: sha256:0000000000000000000000000000000000000000000000000000000000000000
      status: 409
  - ask: {acp: _qwen/file/edit, params: *edit}
  # A byte order mark, `b`, and CRLF twice.
  - ask: {acp: _qwen/file/read_bytes, params: {path: rest}, reply: {buffer: {data: [239, 187, 191, 98, 13, 10, 13, 10]}}}
  - ask: {acp: _qwen/file/read_bytes, params: {path: acp}, reply: {buffer: {data: [97, 10]}}}
