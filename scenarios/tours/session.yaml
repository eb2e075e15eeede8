name: What a new session says of itself
clause: tour
each:
  context: {route: context, acp: _qwen/session/context, feature: session_context}
  usage: {route: context-usage, acp: _qwen/session/context_usage, feature: session_context_usage}
  commands: {route: supported-commands, acp: _qwen/session/supported_commands, feature: session_supported_commands}
steps:
  - assume: {that: capabilities, is: {features: {$some: $feature}}, or: the daemon lacks $feature}
  - newSession: {as: s, listen: false}
  - ask: {rest: GET /session/$s/$route, acp: $acp, session: $s, status: any}
