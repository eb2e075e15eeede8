name: The answer is printed as it was written
clause: program-answer
rule: 1
each:
  within-words: {chunks: [one an, sw, er], text: one answer}
  single-letters: {chunks: [l, e, t, t, e, r, s], text: letters}
  spaces-at-the-ends: {chunks: ["two ", " spaces"], text: "two  spaces"}
  only-a-space: {chunks: [left, " ", right], text: left right}
  empty-chunk: {chunks: [left, "", right], text: leftright}
  equal-chunks: {chunks: ["say ", ha, ha, ha, "!"], text: say hahaha!}
  growing-chunks: {chunks: [do, dodo, dodos], text: dododododos}
  lines: {chunks: ["one\n", "\n", "  two\n\tthree"], text: "one\n\n  two\n\tthree"}
  quotes: {chunks: ['say "a\n', '" and \\'], text: 'say "a\n" and \\'}
  formats: {chunks: ["100%s {0} ", "$$HOME <b>&amp;"], text: "100%s {0} $$HOME <b>&amp;"}
  like-json: {chunks: ["0", "null", '{"type":"turn_complete"}'], text: '0null{"type":"turn_complete"}'}
  like-sse: {chunks: ["a\n\ndata: [DONE]\n", "\nid: 9"], text: "a\n\ndata: [DONE]\n\nid: 9"}
  wide-characters: {chunks: [é中, 🦀ß], text: é中🦀ß}
  line-separators: {chunks: ["a\u2028b", "\u0085c"], text: "a\u2028b\u0085c"}
  half-an-emoji: {rule: 8, chunks: [{$json: '"crab \ud83e"'}, {$json: '"\udd80 legs"'}], text: crab 🦀 legs}
  large-chunk:
    chunks: [{$repeat: {text: abcdefg, times: 150000}}, abcdefg]
    text: {$repeat: {text: abcdefg, times: 150001}}
setup:
  - program.start: HANG
  - program.listens: s
steps:
  - daemon.emit: {session: $s, chunks: $chunks}
  - daemon.finish: {session: $s}
  - program.ends: {with: success, answer: $text}
