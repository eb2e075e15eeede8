name: Held replies leave in the order of their release
clause: x-scripting
rule: 3
transports: acp-ws
steps:
  - daemon.hold: list-agents
  - repeat:
      times: 5
      steps:
        - post: {message: {jsonrpc: '2.0', id: held-$i, method: _qwen/workspace/agents/list, params: {}}}
  - ask: {acp: _audit/later, rpcError: {code: -32601}}
  - heard: {to: _qwen/workspace/agents/list, count: 0}
  - daemon.release: {op: list-agents, order: newest}
  - daemon.release: {op: list-agents, order: oldest}
  - daemon.release: {op: list-agents, order: reversed}
  # The last release has lifted the hold.
  - ask: {acp: _qwen/workspace/agents/list, id: free, reply: {v: 1}}
  - heard: {to: _qwen/workspace/agents/list, collect: {ids: /message/id}}
  - check: {that: ids, is: [held-5, held-1, held-4, held-3, held-2, free]}
