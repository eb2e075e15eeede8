//! What a run was asked to check, and so what its verdict is good for.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use daemon_transport::TransportType;

use super::text::{listed, shell_word};
use crate::scenario::Selection;
use crate::stage::Address;

pub(crate) struct Scope {
    pub(crate) selection: Selection,
    /// Whether the filter is a rule's id.
    pub(crate) filter_is_rule: bool,
    /// What took the place of the built-in scenarios.
    pub(crate) scenarios: Option<PathBuf>,
    /// Which of the user's own cases were not played, and why.
    pub(crate) left_out: Vec<String>,
    pub(crate) strict: bool,
    pub(crate) rounds: usize,
    pub(crate) began: SystemTime,
}

/// Pairs of a label and its text.
pub(super) type Facts = Vec<(&'static str, String)>;

impl Scope {
    pub(super) fn is_whole_edition(&self) -> bool {
        self.selection.filter.is_none()
            && self.selection.transports.is_empty()
            && self.scenarios.is_none()
    }

    /// `wires` are those on which a case was played.
    pub(super) fn facts(&self, wires: BTreeSet<TransportType>) -> Facts {
        let Selection { edition, long, filter, transports, only_acp_rules, .. } = &self.selection;
        let with = |given| if given { "with" } else { "without" };
        let rules = if *only_acp_rules { ", only the rules for any ACP server" } else { "" };
        let chosen = if transports.is_empty() { "" } else { " (chosen by --transport)" };
        let wires = if wires.is_empty() { "none".into() } else { listed(wires) };
        let strict =
            if self.strict { "yes, a warning fails" } else { "no, a warning doesn't fail" };
        let chosen_by = if self.filter_is_rule { "the rule" } else { "names with" };
        let facts = [
            ("edition", Some(format!("{edition}{rules}, {} the long cases", with(*long)))),
            ("scenarios", self.scenarios.as_ref().map(|path| format!("only `{}`", path.display()))),
            ("filter", filter.as_ref().map(|part| format!("only {chosen_by} `{part}`"))),
            ("wires", Some(wires + chosen)),
            ("strict", Some(format!("{strict} the run"))),
            ("rounds", (self.rounds > 1).then(|| format!("{}, and each is counted", self.rounds))),
        ];
        let left_out = self.left_out.iter().map(|line| ("left out", line.clone()));
        facts.into_iter().filter_map(|(label, text)| Some((label, text?))).chain(left_out).collect()
    }

    /// When and how the run was started.
    pub(super) fn provenance(&self) -> Facts {
        let mut words: Vec<_> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        let public = |url: &str| Address::parse(url, None).map(|it| it.url).unwrap_or_default();
        // Hide the token here: `secret` doesn't know one that the run never used.
        for at in 0..words.len() {
            if words[at].starts_with("--token=") {
                words[at] = "--token=[token]".into();
            } else if at > 0 && words[at - 1] == "--token" {
                words[at] = "[token]".into();
            } else if let Some(url) = words[at].strip_prefix("--daemon=") {
                words[at] = format!("--daemon={}", public(url));
            } else if at > 0 && words[at - 1] == "--daemon" {
                words[at] = public(&words[at]);
            }
        }
        let words: Vec<_> = words.iter().map(|word| shell_word(word)).collect();
        let name = env!("CARGO_PKG_NAME");
        vec![
            ("date", humantime::format_rfc3339_seconds(self.began).to_string()),
            ("version", format!("{name} {}", env!("CARGO_PKG_VERSION"))),
            ("command", format!("{name} {}", words.join(" "))),
        ]
    }
}
