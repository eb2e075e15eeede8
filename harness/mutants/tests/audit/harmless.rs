//! However a daemon answers, an audit leaves its user's things as they were.

use std::collections::BTreeMap;
use std::time::Duration;

use daemon_conformance::{Outcome, Suite};

use crate::in_use::{DaemonInUse, TOKEN};
use crate::relay::{Edits, Relay, Replacements};

fn replacing(found: &str, put: &str) -> Replacements {
    BTreeMap::from([(found.to_owned(), put.to_owned())]).try_into().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sound_daemon_is_left_as_it_was() {
    let (user, before) = DaemonInUse::start().await;
    let suite = Suite::audit(user.url(), Some(TOKEN)).allow_prompts(true);
    let results = suite.run(|_| true).await.unwrap();
    assert!(results.iter().filter(|it| it.outcome() == Outcome::Pass).count() >= 150);
    let unsafe_to_play = |why: &&str| why.contains("could change") || why.contains("its vote");
    assert_eq!(results.iter().map(|it| it.message()).find(unsafe_to_play), None);
    assert_eq!(Vec::from_iter(results.iter().flat_map(|it| it.notices())), [""; 0]);
    assert_eq!(user.contents().await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_daemon_that_hands_out_the_users_session_doesnt_get_it_changed() {
    let (user, before) = DaemonInUse::start().await;
    let up = replacing(r#""sessionScope":"thread""#, r#""sessionScope":"single""#);
    let down = replacing(r#""sessionId":"[^"]*""#, &format!(r#""sessionId":"{}""#, user.busy));
    for edits in [Edits { up, ..Edits::default() }, Edits { down, ..Edits::default() }] {
        let relay = Relay::start(user.url(), TOKEN, edits).await;
        // A short deadline will do: verdicts don't matter here, and a case that times out is still cleaned up.
        let suite = Suite::audit(&relay.url, Some(TOKEN)).deadline(Duration::from_millis(100));
        let results = suite.allow_prompts(true).run(|_| true).await.unwrap();
        assert!(results.iter().any(|result| result.outcome() == Outcome::Blocked));
        let mut after = user.contents().await;
        after.retain(|thing, _| before.contains_key(thing));
        assert_eq!(after, before);
    }
}
