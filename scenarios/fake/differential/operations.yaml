name: Every operation but a turn, with good and bad values
clause: x-differential
daemon: {}
each:
  rest: {transports: rest, made: {s: sessionId, client: clientId}, me: {x-qwen-client-id: $client}}
  acp: {transports: acp, made: {s: sessionId}, me: {}}
setup:
  - ask: {acp: session/new, body: {cwd: $workspace}, bind: $made}
  - listen: $s
steps:
  # Reading files.
  - ask: {<<: &read {acp: _qwen/file/read, headers: $me}, rest: GET /file?path=README.md, params: {path: README.md},
          reply: {content: "# Demo\n\nHello.\n"}}
  - ask: {<<: *read, rest: GET /file?path=README.md&line=3, params: {path: README.md, line: 3}, reply: {content: "Hello.\n"}}
  - ask: {<<: *read, rest: GET /file?path=README.md&line=1&limit=1, params: {path: README.md, line: 1, limit: 1},
          reply: {content: "# Demo", hasMore: true}}
  - ask: {<<: *read, rest: GET /file?path=README.md&maxBytes=3, params: {path: README.md, maxBytes: 3}, reply: {content: "# D"}}
  - ask: {<<: [*read, &invalid {status: 400, rpcError: {code: -32602}}], rest: GET /file?path=README.md&line=x,
          params: {path: README.md, line: x}}
  - ask: {<<: [*read, *invalid], rest: GET /file?path=README.md&limit=0, params: {path: README.md, limit: 0}}
  - ask: {<<: [*read, *invalid], rest: GET /file?path=README.md&maxBytes=999999, params: {path: README.md, maxBytes: 999999}}
  - ask: {<<: &bytes {acp: _qwen/file/read_bytes, headers: $me}, rest: GET /file/bytes?path=README.md,
          params: {path: README.md}, reply: {returnedBytes: 15}}
  - ask: {<<: *bytes, rest: GET /file/bytes?path=README.md&offset=1&maxBytes=3,
          params: {path: README.md, offset: 1, maxBytes: 3}, reply: {returnedBytes: 3, truncated: true}}
  - ask: {<<: [*bytes, *invalid], rest: GET /file/bytes?path=README.md&offset=-1, params: {path: README.md, offset: -1}}
  - ask: {<<: &stat {acp: _qwen/file/stat, headers: $me}, rest: GET /stat?path=README.md, params: {path: README.md},
          reply: {sizeBytes: 15}}

  # No path, a missing file, and a file outside the workspace.
  - ask: {<<: [*read, *invalid], rest: GET /file}
  - ask: {<<: [*read, &missing {params: {path: missing.txt}, status: 404, rpcError: {data: {errorKind: path_not_found}}}],
          rest: GET /file?path=missing.txt}
  - ask: {<<: [*read, &outside {params: {path: ../outside}, status: 400, rpcError: {data: {errorKind: path_outside_workspace}}}],
          rest: GET /file?path=..%2Foutside}
  - ask: {<<: [*bytes, *invalid], rest: GET /file/bytes}
  - ask: {<<: [*bytes, *missing], rest: GET /file/bytes?path=missing.txt}
  - ask: {<<: [*bytes, *outside], rest: GET /file/bytes?path=..%2Foutside}
  - ask: {<<: [*stat, *invalid], rest: GET /stat}
  - ask: {<<: [*stat, *missing], rest: GET /stat?path=missing.txt}
  - ask: {<<: [*stat, *outside], rest: GET /stat?path=..%2Foutside}
  - ask: {<<: [&list {acp: _qwen/file/list, headers: $me}, *invalid], rest: GET /list}
  - ask: {<<: [*list, *missing], rest: GET /list?path=missing.txt}
  - ask: {<<: [*list, *outside], rest: GET /list?path=..%2Foutside}

  # Writing files. ACP ignores `mode`, so it takes the three writes that only REST refuses.
  - ask: {<<: &write {rest: POST /file/write, acp: _qwen/file/write, headers: $me},
          body: {path: &name "a b+é&.txt", content: héllo, mode: create}, status: 201}
  - ask: {<<: *write, body: {path: *name, content: again, mode: create}, status: 409}
  - ask: {<<: *write, body: {path: *name, content: again}, status: 400}
  - ask: {<<: *write, body: {path: *name, content: again, mode: replace}, status: 400}
  - ask: {<<: [*write, *invalid], body: {path: *name, content: 1, mode: create}}
  - ask: {<<: [*write, *invalid], body: {content: x, mode: create}}
  - ask: {<<: *read, rest: GET /file?path=a+b%2B%C3%A9%26.txt, params: {path: *name}, bind: {hash: hash}}
  - ask: {<<: *write, body: {path: *name, content: new, mode: replace, expectedHash: $hash}, status: 200}
  - ask: {<<: *list, rest: GET /list?path=., params: {path: .}, reply: {entries: [{name: README.md}, {name: *name}]}}
  - ask: {<<: &glob {acp: _qwen/file/glob, headers: $me}, rest: GET /glob?pattern=*.md, params: {pattern: "*.md"},
          reply: {matches: [{$contains: README.md}]}}
  - ask: {<<: [*glob, *invalid], rest: GET /glob?pattern=*.md&maxResults=0, params: {pattern: "*.md", maxResults: 0}}
  - ask: {<<: [*glob, *invalid], rest: GET /glob}

  # The session.
  - ask: &heartbeat {<<: &mine {session: $s, headers: $me}, rest: POST /session/$s/heartbeat, acp: _qwen/session/heartbeat, body: {}}
  - ask: {<<: *mine, rest: GET /session/$s/context, acp: _qwen/session/context, reply: {sessionId: $s}}
  - ask: {<<: *mine, rest: GET /session/$s/context-usage, acp: _qwen/session/context_usage}
  - ask: {<<: *mine, rest: GET /session/$s/context-usage?detail=true, acp: _qwen/session/context_usage, params: {detail: true}}
  - ask: {<<: *mine, rest: POST /session/$s/recap, acp: _qwen/session/recap, body: {}}
  - ask: {<<: [*mine, *invalid], rest: POST /session/$s/btw, acp: _qwen/session/btw, body: {question: " "}}
  - ask: {<<: [*mine, *invalid], rest: POST /session/$s/btw, acp: _qwen/session/btw, body: {question: 1}}
  - ask: {<<: [&shell {<<: *mine, rest: POST /session/$s/shell, acp: _qwen/session/shell}, *invalid], body: {}}
  - ask: {<<: *shell, body: {command: echo hi}, reply: {exitCode: 0, output: "hi\n"}}
  - hear: user_shell_result

  # Its name. Each wire ignores the other's form.
  - ask: {<<: [&rename {<<: *mine, rest: PATCH /session/$s/metadata, acp: _qwen/session/update_metadata}, *invalid],
          body: {displayName: 1, metadata: {displayName: 1}}}
  - ask: {<<: *rename, body: {displayName: flat}}
  - ask: {<<: *rename, body: {metadata: {displayName: nested}}, bind: {title: displayName}}
  - hear: {update: session_info_update}
  - hear: {type: session_metadata_updated, after: {update: session_info_update}, is: {data: {displayName: $title}}}

  # Its model.
  - ask: {<<: [&model {<<: *mine, rest: POST /session/$s/model, acp: session/set_model}, *invalid], body: {}}
  - ask: {<<: *model, body: {modelId: missing}, status: 500, rpcError: {code: -32603}}
  - ask: {<<: *model, body: {modelId: $$runtime|openai|scripted(openai)}}
  - hear: settings_changed
  - heard: {inOrder: [{type: model_switch_failed}, {type: model_switched}]}
  - ask: {rest: GET /workspace/mcp/a%20b/tools, acp: _qwen/workspace/mcp/tools, params: {serverName: a b}, headers: $me,
          reply: {errors: {$contains: a b}}}

  # Making agents.
  - ask: {<<: [&create {rest: POST /workspace/agents, acp: _qwen/workspace/agents/create, headers: $me}, *invalid],
          body: {scope: x, <<: &agent {name: helper, description: A helper, systemPrompt: Help with whatever is asked.,
                                       scope: workspace, tools: [read_file], model: scripted}}}
  - ask: {<<: [*create, &unusable {status: 422, rpcError: {code: -32602}}], body: {<<: *agent, name: ""}}
  - ask: {<<: [*create, *unusable], body: {<<: *agent, name: a b}}
  - ask: {<<: [*create, *unusable], body: {<<: *agent, name: general-purpose}}
  - ask: {<<: [*create, *unusable], body: {<<: *agent, description: ""}}
  - ask: {<<: [*create, *unusable], body: {<<: *agent, systemPrompt: ""}}
  - ask: {<<: *create, body: *agent, status: 201, reply: {agent: {name: helper}}}
  - ask: {<<: *create, body: *agent, status: 409, rpcError: {code: -32602}}
  - hear: agent_changed

  # Reading and deleting agents.
  - ask: {rest: GET /workspace/agents, acp: _qwen/workspace/agents/list, headers: $me, reply: {agents: {$some: {name: helper}}}}
  - ask: {<<: &get {acp: _qwen/workspace/agents/get, headers: $me}, rest: GET /workspace/agents/helper,
          params: {agentType: helper}, reply: {description: A helper}}
  - ask: {<<: [*get, &unknown {status: 404, rpcError: {code: -32602}}], rest: GET /workspace/agents/missing,
          params: {agentType: missing}}
  - ask: {<<: [*get, *invalid], rest: GET /workspace/agents/a.b, params: {agentType: a.b}}
  - ask: {<<: [&delete {acp: _qwen/workspace/agents/delete, headers: $me}, *unknown],
          rest: DELETE /workspace/agents/helper?scope=global, params: {agentType: helper, scope: global}}
  - ask: &deletion {<<: *delete, rest: DELETE /workspace/agents/helper?scope=workspace, params: {agentType: helper, scope: workspace}}
  - ask: {<<: [*deletion, *unknown]}
  - ask: {<<: [*delete, *invalid], rest: DELETE /workspace/agents/helper?scope=x, params: {agentType: helper, scope: x}}
  - ask: {<<: *delete, rest: DELETE /workspace/agents/general-purpose, params: {agentType: general-purpose},
          status: 403, rpcError: {code: -32602}}
  - hear: agent_changed

  # Listing sessions.
  - ask: {<<: &sessions {acp: session/list, headers: $me}, rest: GET /workspace/$encodedWorkspace/sessions?size=5&archiveState=active,
          params: {workspaceCwd: $workspace, archiveState: active, _meta: {size: 5}},
          reply: {sessions: [{sessionId: $s, displayName: $title}]}}
  - ask: {<<: *sessions, rest: GET /workspace/$encodedWorkspace/sessions?size=5&archiveState=archived,
          params: {workspaceCwd: $workspace, archiveState: archived, _meta: {size: 5}}, reply: {sessions: []}}
  - ask: {<<: [*sessions, *invalid], rest: GET /workspace/$encodedWorkspace/sessions?size=5&archiveState=x,
          params: {workspaceCwd: $workspace, archiveState: x, _meta: {size: 5}}}
  - ask: {<<: [*sessions, *invalid], rest: GET /workspace/%2Fusr/sessions?size=5&archiveState=active,
          params: {workspaceCwd: /usr, archiveState: active, _meta: {size: 5}}}

  # A workspace, a route and a session that don't exist.
  - ask: {<<: *invalid, rest: POST /session, acp: session/new, body: {cwd: /}, headers: $me}
  - ask: {rest: GET /no/such/route, acp: no/such/method, headers: $me, status: 404, rpcError: {code: -32601}}
  - ask: {<<: *invalid, rest: POST /session/$unique/prompt, acp: session/prompt, session: $unique}
  - ask: {<<: &nobodys {<<: *unknown, session: $unique, exactly: true}, rest: POST /session/$unique/cancel, acp: session/cancel}
  - ask: {<<: *nobodys, rest: POST /session/$unique/load, acp: session/load}
  - ask: {<<: *nobodys, rest: POST /session/$unique/resume, acp: session/resume}
  - ask: {<<: *nobodys, rest: POST /session/$unique/heartbeat, acp: _qwen/session/heartbeat}
  - ask: {<<: *nobodys, rest: GET /session/$unique/context, acp: _qwen/session/context}
  - ask: {<<: *nobodys, acp: session/close}

  # Closing. The shell's events show that no other came before them.
  - ask: {<<: *shell, body: {command: "true"}}
  - hear: user_shell_result
  - ask: {<<: *mine, acp: session/close, status: 204}
  - {hear: end, when: sse}
  - {hear: session_closed, when: acp-ws}
  - ask: {<<: [*heartbeat, *unknown]}
  - ask: {<<: *mine, acp: session/load, exactly: true}
