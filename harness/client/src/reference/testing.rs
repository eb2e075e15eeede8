//! What the property tests share.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// A chunk's data, as the daemon spells it.
pub(super) const CHUNK: &str = r#"{"sessionId":"s","update":{"content":{"text":"Hé, ","type":"text"},"sessionUpdate":"agent_message_chunk"}}"#;

/// Runs the same cases every time.
pub(super) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

/// `json` with a few characters in one place replaced, which may or may not leave it valid.
pub(super) fn damaged(json: String) -> impl Strategy<Value = String> {
    let pieces =
        ["", " ", ",", "}", "{", "\"", "\\", "\\n", "\\ud83d", "\n", "0", "+", r#","b":[]"#];
    (any::<Index>(), 0..3usize, select(pieces.to_vec())).prop_map(move |(place, length, piece)| {
        let start = json.floor_char_boundary(place.index(json.len() + 1));
        [&json[..start], piece, &json[json.ceil_char_boundary(start + length)..]].concat()
    })
}
