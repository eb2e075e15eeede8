name: A cursor from before a reload is caught only with its epoch
clause: x-scripting
rule: 1
transports: rest
each:
  old-epoch: {epoch: $old, reason: epoch_reset}
  new-epoch: {epoch: $new, reason: {$absent: true}}
  malformed-epoch: {epoch: a b, reason: {$absent: true}}
setup:
  - newSession: {as: s, listen: false}
  - http: {request: POST /session/$s/prompt, body: {prompt: [{type: text, text: one}]}, bind: {old: /eventEpoch}}
  - http: {request: DELETE /session/$s}
steps:
  - http: {request: POST /session/$s/load, body: {}, reply: {eventEpoch: {$not: $old}}, bind: {new: /eventEpoch}}
  - listen: {session: $s, headers: {Last-Event-ID: 2, X-Qwen-Event-Epoch: $epoch}, replyHeaders: {X-Qwen-Event-Epoch: $new}}
  - hear: {where: {message: {$type: object}}, is: {data: {reason: $reason}}}
  - daemon.saw: {op: events, params: {$exactly: {lastEventId: 2, epoch: $epoch}}}
