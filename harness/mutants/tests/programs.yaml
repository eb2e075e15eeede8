# Forms of the program in src/bin/program, by its flags.

# These must pass every case.
variants:
  - {flags: "", wires: [rest, acp-http, acp-ws]}
  - {flags: never-retries never-resumes prints-banners refuses-permission, wires: [rest, acp-http, acp-ws]}
  - {flags: prints-nothing cancels-at-permission, wires: [rest, acp-http, acp-ws]}
  - {flags: listens-after-prompt, wires: [rest]}
  - {flags: loads-again prints-at-the-end, wires: [rest]}
  - {flags: polls prints-at-the-end, wires: [rest]}

# Each of these must fail, under its rule, every case whose name one of its regular expressions finds.
mutants:
  - {flags: chunk-per-line, breaks: program-answer.1, cases: ["program-answer/text.[^h]"]}
  - {flags: trims-chunks, breaks: program-answer.1, cases: [only-a-space, spaces-at-the-ends]}
  - {flags: skips-equal-chunks, breaks: program-answer.1, cases: [equal-chunks]}
  - {flags: splits-surrogates, breaks: program-answer.8, cases: [half-an-emoji]}
  - {flags: naive-framing, breaks: program-answer.2, cases: ["framing.[^p]", pings-between]}
  - {flags: ends-at-other-event, breaks: program-answer.2, cases: [framing.pings/]}
  - {flags: ends-at-other-event, breaks: program-answer.3, cases: [other-events]}
  - {flags: resumes-without-cursor, breaks: program-answer.4, cases: [cut-stream]}
  - {flags: ignores-gap, breaks: program-answer.4, cases: [answer/gap]}
  - {flags: stream-end-is-success, breaks: program-answer.4, cases: [recycled]}
  - {flags: resumes-from-the-start, breaks: program-answer.5, cases: [answer/resumed, cut-stream.reset]}
  - {flags: prints-answer-again, breaks: program-answer.5, cases: [answer/once]}
  - {flags: listens-late, breaks: program-answer.6, cases: [answer/start]}
  - {flags: prints-all-text, breaks: program-answer.7, cases: [other-text]}

  - {flags: always-succeeds, breaks: program-outcome.1, cases: [failed-turn]}
  - {flags: always-succeeds never-retries, breaks: program-outcome.2, cases: [outcome/refused]}
  - {flags: always-succeeds, breaks: program-outcome.3, cases: [outcome/lost-turn, lost-unseen]}
  - {flags: always-succeeds, breaks: program-outcome.4, cases: [outcome/cancelled]}
  - {flags: stream-end-is-success, breaks: program-outcome.5, cases: [lost-connection]}
  - {flags: fails-at-other-event, breaks: program-outcome.6, cases: [unknown-type]}
  - {flags: drops-url-path, breaks: program-outcome.6, cases: [path-prefix]}
  - {flags: impatient never-resumes, breaks: program-outcome.6, cases: [silent-agent]}

  - {flags: starts-over never-resumes, breaks: program-prompt.1, cases: [prompt/lost-, prompt/gateway, cut-stream.reset]}
  - {flags: starts-over never-resumes impatient, breaks: program-prompt.1, cases: [slow-reply]}
  - {flags: strips-prompt, breaks: program-prompt.2, cases: [program-prompt/text]}

  - {flags: prints-token, breaks: program-token.1, cases: [program-token]}
  - {flags: probes-without-token, breaks: auth.1, cases: [program-turn]}
  - {flags: resumes-without-token, breaks: auth.1, cases: [program-reconnects]}
  - {flags: cancels-without-token, breaks: auth.1, cases: [program-cancels]}
  - {flags: redirects-token, breaks: auth.3, cases: [program-redirected]}

  - {flags: never-pauses, breaks: program-retry.1, cases: [flapping, away-]}
  - {flags: ignores-retry-after, breaks: program-retry.2, cases: [retry-after]}
  - {flags: retries-unauthorized, breaks: program-retry.3, cases: [refused-token, expired-token]}
  - {flags: retries-unauthorized never-gives-up, breaks: program-retry.3, cases: [wrong-token]}

  - {flags: resumes-without-cursor, breaks: program-end.1, cases: [unseen-end]}
  - {flags: waits-for-end-turn, breaks: program-end.1, cases: [outcome/cancelled, stop-reasons]}
  - {flags: drops-early-events, breaks: program-end.2, cases: [quick-turn]}
  - {flags: never-gives-up, breaks: program-end.3, cases: [daemon-gone, no-reply]}

  - {flags: never-cancels, breaks: program-interrupt.1, cases: ["interrupt/cancels/(rest|acp-http)"]}
  - {flags: ignores-sigint, breaks: program-interrupt.2, cases: [interrupt/ends, before-the-turn]}
  - {flags: ignores-sigint, breaks: program-interrupt.1, cases: [interrupt/cancels/acp-ws]}
  - {flags: always-succeeds, breaks: program-interrupt.3, cases: [no-success]}

  - {flags: ignores-permission, breaks: program-permission.1, cases: [permission/answered]}
  - {flags: any-vote-is-own, breaks: program-permission.2, cases: [after-anothers-vote]}
  - {flags: any-turn-is-own always-succeeds, breaks: program-sharing.1, cases: [turn-ahead]}
  - {flags: any-turn-is-own, breaks: program-sharing.2, cases: [queued.text]}
  - {flags: any-turn-is-own replays-the-session, breaks: program-sharing.2, cases: [earlier-turn]}
  - {flags: any-turn-is-own, breaks: program-sharing.3, cases: [queued.permission]}
  - {flags: any-turn-is-own, breaks: program-sharing.4, cases: [queued.interrupted]}

  - {flags: minimal-acp, breaks: acp-spec.1, cases: [program-params.version]}
  - {flags: minimal-acp, breaks: acp-spec.4, cases: [program-params.session]}
  - {flags: minimal-acp, breaks: acp-spec.6, cases: [program-unknown-request]}
  - {flags: ends-at-other-event, breaks: acp-spec.7, cases: [program-unknown-notification]}
  - {flags: minimal-acp, breaks: acp-transport.2, cases: [program-headers.session]}
  - {flags: minimal-acp, breaks: acp-transport.3, cases: [program-headers.cookie]}
