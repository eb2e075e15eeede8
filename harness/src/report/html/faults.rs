//! The to-do lists: faults, obstacles, and the faults that a baseline expects.

use crate::report::Verdict;
use crate::report::faults::Fault;

pub(super) struct FaultList<'a> {
    pub(super) heading: &'static str,
    pub(super) explanation: &'static str,
    /// What one of them is called.
    noun: &'static str,
    pub(super) faults: Vec<Fault<'a>>,
}

impl<'a> FaultList<'a> {
    pub(super) fn all(verdict: &'a Verdict) -> [Self; 3] {
        [
            Self {
                heading: "Faults",
                explanation: "The cases that break one rule are one fault. Start at the top: lost, leaked or wrong data comes first, then hangs, then the rest.",
                noun: "fault",
                faults: verdict.faults(),
            },
            Self {
                heading: "Obstacles",
                explanation: "These kept cases from checking their rules. They fail the run too.",
                noun: "obstacle",
                faults: verdict.obstacles(),
            },
            Self {
                heading: "Known faults",
                explanation: "The baseline expects these, so they don't fail the run.",
                noun: "known fault",
                faults: verdict.known_faults(),
            },
        ]
    }

    /// Each with its name, such as "fault 3".
    pub(super) fn named(&self) -> impl Iterator<Item = (String, &Fault<'a>)> {
        (1..).zip(&self.faults).map(|(rank, fault)| (format!("{} {rank}", self.noun), fault))
    }
}
