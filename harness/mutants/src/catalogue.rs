//! The mutants and the conforming variants, as subjects for the suite.

use daemon_conformance::Subject;
use daemon_transport::TransportType;

use crate::bugs::{Api, MUTANTS, Mutant};
use crate::choices::Choice::{self, *};
use crate::context::Switches;
use crate::reconnect::Reconnecting;
use crate::transport::Transport;
use crate::typed::TypedAdapter;
use crate::{negotiate, prompt};

const ACP: [TransportType; 2] = [TransportType::AcpHttp, TransportType::AcpWs];

impl Mutant {
    /// Its name, such as `CreatedIs200`.
    pub fn name(&self) -> String {
        format!("{:?}", self.bug)
    }

    /// The client, with the bug switched on.
    pub fn subject(&self) -> Subject {
        let switches = Switches::new(self.choices).with_bug(self.bug, self.transports);
        subject(&self.name(), switches, self.api)
    }
}

/// Every mutant, by edition and clause.
pub fn mutants() -> &'static [Mutant] {
    MUTANTS
}

/// A client that conforms.
#[derive(Debug, Clone)]
pub struct Variant {
    /// The name by which `ONLY` selects it.
    pub name: String,
    choices: Vec<Choice>,
    seed: u64,
}

impl Variant {
    /// One variant for each choice, alone.
    pub fn singles() -> Vec<Self> {
        let single = |choice: &Choice| Self::new(format!("{choice:?}"), &[*choice]);
        Choice::ALL.iter().map(single).collect()
    }

    /// About half of the choices, picked by `seed`, which also sets the delays.
    pub fn mixed(seed: u64) -> Self {
        let picks = crate::context::splitmix64(seed);
        let picked = Choice::ALL.iter().filter(|choice| picks >> (**choice as u32) & 1 == 1);
        Self { name: format!("Mixed{seed}"), choices: picked.copied().collect(), seed }
    }

    fn new(name: impl Into<String>, choices: &[Choice]) -> Self {
        Self { name: name.into(), choices: choices.into(), seed: 0 }
    }

    /// Whether it declares replay on the SSE wires. If not, it breaks that SHOULD and no other.
    pub fn replays(&self) -> bool {
        !self.choices.contains(&NoReplay)
    }

    /// Whether to test it as a typed client too: it is the plain variant, or has a choice that applies there.
    pub fn applies_to_typed(&self) -> bool {
        self.choices.is_empty() || self.choices.iter().any(|it| Choice::TYPED.contains(it))
    }

    /// The client, used through this API.
    pub fn subject(&self, api: Api) -> Subject {
        subject(&self.name, Switches::new(&self.choices).with_seed(self.seed), api)
    }
}

/// The plain client, and two that make every other choice between them.
pub fn variants() -> Vec<Variant> {
    // These choices mask, or are masked by, some of the others, so they get their own variant.
    let second =
        [StreamLossIsFatal, NoReplay, SmallQueueEvicts, RefusesOtherOrigins, RebuildsLazily];
    let first: Vec<_> = Choice::ALL.iter().copied().filter(|c| !second.contains(c)).collect();
    vec![Variant::new("Plain", &[]), Variant::new("Eager", &first), Variant::new("Frugal", &second)]
}

fn subject(name: &str, switches: Switches, api: Api) -> Subject {
    if api == Api::Typed {
        let make =
            move |endpoint, kind, callbacks| TypedAdapter::new(endpoint, kind, callbacks, switches);
        return Subject::new(name).typed(ACP, make);
    }
    let with_wire = |subject: Subject, kind| {
        subject.transport(kind, move |endpoint| Transport::new(endpoint, kind, switches))
    };
    TransportType::ALL
        .into_iter()
        .fold(Subject::new(name), with_wire)
        .epochs()
        .negotiate(move |endpoint, limit| negotiate::negotiate(endpoint, limit, switches))
        .auto_reconnect(move |endpoint, kind| Reconnecting::new(endpoint, kind, switches))
        .client(move |call| prompt::prompt(call, switches))
}
