//! The suite accepts every conforming variant.

use std::collections::BTreeSet;

use daemon_conformance::Outcome;
use mutants::{Api, Variant, variants};

use crate::common::{
    self, APIS, CPU_LOCK, LONG_TIMEOUT, assert_none, concurrently, describe, is_chosen,
};

#[tokio::test(flavor = "multi_thread")]
async fn conforming_variants_pass() {
    // Unoptimised, more at once would starve the fake until its real timers fire.
    assert_conform(1, variants(), &common::cases().await.short).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs the whole suite on every variant"]
async fn each_choice_passes_alone_and_in_seeded_mixtures() {
    // The three variants above have every choice between them, and play the heavy cases.
    let short = common::cases().await.short.iter().cloned();
    let cases = short.filter(|case| common::is_exhaustive() || !common::is_heavy(case)).collect();
    let variants = Variant::singles().into_iter().chain((1..=8).map(Variant::mixed));
    assert_conform(3, variants, &cases).await;
}

async fn assert_conform(
    at_once: usize,
    variants: impl IntoIterator<Item = Variant>,
    cases: &BTreeSet<String>,
) {
    let _guard = CPU_LOCK.lock().await;
    assert_none("cases reject a conforming variant", rejections(at_once, variants, cases).await);
}

pub(crate) async fn rejections(
    at_once: usize,
    variants: impl IntoIterator<Item = Variant>,
    cases: &BTreeSet<String>,
) -> Vec<String> {
    let chosen = variants.into_iter().filter(|variant| is_chosen(&[&variant.name]));
    let apis = chosen.flat_map(|variant| APIS.map(|api| (variant.clone(), api)));
    let apis = apis.filter(|(variant, api)| *api == Api::Fetch || variant.applies_to_typed());
    let checks = apis.map(|(variant, api)| async move {
        let names = common::cases().await.for_api(api, cases);
        let mut results = common::run(&variant.subject(api), &names, LONG_TIMEOUT).await;
        results.retain(|case| match case.outcome() {
            Outcome::Pass => false,
            Outcome::Skip => variant.replays(),
            Outcome::Warn => variant.replays() || !case.name().starts_with("replay/declared"),
            _ => true,
        });
        let who = format!("{}, {api:?}", variant.name);
        Vec::from_iter(results.iter().map(|case| describe(&who, case)))
    });
    concurrently(at_once, checks).await.into_iter().flatten().collect()
}
