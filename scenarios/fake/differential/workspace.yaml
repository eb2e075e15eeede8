name: The workspace has skills, settings and a model
clause: x-differential
daemon: {}
transports: [rest, acp-ws]
setup:
  - ask: {acp: session/new}
steps:
  - ask:
      rest: GET /workspace/skills
      acp: _qwen/workspace/skills
      reply:
        skills:
          $some: {kind: skill, status: ok, name: &text {$type: string}, description: *text, level: bundled, modelInvocable: true,
                  installedPath: *text}
  - http: &settings # not compared: settings
      request: GET /workspace/settings
      reply:
        settings:
          $some: {key: general.language, type: enum, label: *text, category: General, description: *text, requiresRestart: true,
                  default: auto, options: {$some: {value: en, label: *text}}, values: {effective: auto}}
  - http: {<<: *settings, reply: {settings: {$some: {key: ui.theme, type: string, default: Qwen Dark}}}} # not compared: settings
  - http: {<<: *settings, reply: {settings: {$some: {key: tools.codeModeOnly, type: boolean, default: false}}}} # not compared: settings
  - http: {request: POST /workspace/generate, body: {prompt: SAY_HELLO}, text: {$contains: "event: done"}}
  - http: {request: POST /workspace/generate, body: {prompt: " "}, status: 400}
