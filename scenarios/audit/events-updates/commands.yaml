name: A session's commands are announced in ACP's words
clause: events-updates
rule: 1
# On REST, the daemon puts an update under `data.update`, and its documents show it as `data`. Either will do.
setup:
  # They come at no fixed time after a session is made, so only its history is sure to have them.
  - connect: {as: maker, wire: rest}
  - newSession: {by: maker, as: s, listen: false}
  - listen: {by: maker, session: $s, headers: {Last-Event-ID: '0'}}
  - hear:
      by: maker
      where: &commands {$oneOf: [update: available_commands_update, data: {sessionUpdate: available_commands_update}]}
  - ask: {acp: session/load, session: $s}
    when: acp
  - listen: {session: $s}
    when: acp
  - listen: {session: $s, headers: {Last-Event-ID: '0'}}
    when: rest
steps:
  - hear: {update: available_commands_update, acpSchema: true}
    when: acp
  # `acpSchema` knows only the first form, so this pattern repeats the schema's AvailableCommandsUpdate.
  - hear:
      where: *commands
      is:
        data:
          $oneOf:
            - &update
              _meta: &meta {$oneOf: [$absent: true, $type: object]}
              availableCommands:
                $each:
                  _meta: *meta
                  name: {$type: string}
                  description: {$type: string}
                  input: {$oneOf: [$absent: true, hint: {$type: string}]}
            - {sessionId: {$type: string}, update: *update}
    when: rest
