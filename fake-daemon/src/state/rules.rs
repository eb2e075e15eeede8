//! The script's rules for future requests, and the answers that are being held.

use crate::{Answer, Channel, Op, Operation, Order, Stage, Target};

/// `D` is a deferred answer.
pub(crate) struct Rules<D> {
    holds: Vec<ScriptedRule<Stage>>,
    answers: Vec<ScriptedRule<Answer>>,
    reroutes: Vec<(Target, Channel)>,
    held: Vec<Held<D>>,
    /// Whether each hold and answer has applied to a request, in the order in which they were given.
    fired: Vec<bool>,
}

#[derive(Clone)]
struct ScriptedRule<T> {
    number: usize,
    target: Target,
    what: T,
    times: Option<usize>,
}

struct Held<D> {
    serial: u64,
    target: Target,
    stage: Stage,
    /// None until the answer is ready: a turn may outlast its hold.
    send: Option<D>,
}

impl<D> Rules<D> {
    pub(super) fn new() -> Self {
        let (holds, answers, reroutes, held, fired) = Default::default();
        Self { holds, answers, reroutes, held, fired }
    }

    pub(crate) fn add_hold(&mut self, target: Target, stage: Stage, times: Option<usize>) {
        let rule = self.number(target, stage, times);
        self.holds.extend(rule);
    }

    pub(crate) fn add_answer(&mut self, target: Target, answer: Answer, times: Option<usize>) {
        let rule = self.number(target, answer, times);
        self.answers.extend(rule);
    }

    fn number<T>(
        &mut self,
        target: Target,
        what: T,
        times: Option<usize>,
    ) -> Option<ScriptedRule<T>> {
        let number = self.fired.len();
        self.fired.push(false);
        (times != Some(0)).then_some(ScriptedRule { number, target, what, times })
    }

    pub(crate) fn unfired(&self) -> Vec<usize> {
        (0..self.fired.len()).filter(|&number| !self.fired[number]).collect()
    }

    pub(crate) fn reroute(&mut self, target: Target, to: Channel) {
        self.reroutes.retain(|(other, _)| *other != target);
        self.reroutes.push((target, to));
    }

    /// The stream for a reply on ACP over HTTP, if the script has chosen one.
    pub(crate) fn rerouted(&self, op: Op, method: &str) -> Option<Channel> {
        let fits = |target: &Target| target.fits(op, Some("POST /acp"), Some(method));
        self.reroutes.iter().rfind(|(target, _)| fits(target)).map(|&(_, to)| to)
    }

    /// Applies the rules to a new request, whose answer goes through these stages.
    pub(crate) fn apply(
        &mut self,
        serial: u64,
        operation: &Operation,
        stages: &[Stage],
    ) -> Option<Answer> {
        for &stage in stages {
            let applies =
                |rule: &ScriptedRule<Stage>| rule.what == stage && rule.target.matches(operation);
            if let Some(ScriptedRule { number, target, .. }) = consume(&mut self.holds, applies) {
                self.fired[number] = true;
                self.held.push(Held { serial, target, stage, send: None });
            }
        }
        let rule = consume(&mut self.answers, |rule| rule.target.matches(operation))?;
        self.fired[rule.number] = true;
        Some(rule.what)
    }

    pub(crate) fn holds(&self, serial: u64, stage: Stage) -> bool {
        self.held.iter().any(|held| held.serial == serial && held.stage == stage)
    }

    pub(crate) fn holds_any(&self, serial: u64) -> bool {
        self.held.iter().any(|held| held.serial == serial)
    }

    /// Where the answer waits, if this stage of the request is held.
    pub(crate) fn held_answer_slot(&mut self, serial: u64, stage: Stage) -> Option<&mut Option<D>> {
        let held = self.held.iter_mut().find(|held| held.serial == serial && held.stage == stage);
        held.map(|held| &mut held.send)
    }

    /// Releases held requests, and returns each one's answer if that is ready.
    pub(crate) fn release(&mut self, target: &Target, order: Order) -> Vec<Option<D>> {
        let (held, own) = (&mut self.held, |held: &Held<D>| held.target == *target);
        let mut released: Vec<_> = match order {
            Order::All | Order::Reversed => {
                self.holds.retain(|rule| rule.target != *target);
                held.extract_if(.., |held| own(held)).collect()
            }
            Order::Oldest => Vec::from_iter(held.iter().position(own).map(|at| held.remove(at))),
            Order::Newest => Vec::from_iter(held.iter().rposition(own).map(|at| held.remove(at))),
        };
        if order == Order::Reversed {
            released.reverse();
        }
        released.into_iter().map(|held| held.send).collect()
    }

    pub(crate) fn drop_held(&mut self) {
        self.held.clear();
    }
}

/// Uses the first rule that applies.
fn consume<T: Clone>(
    rules: &mut Vec<ScriptedRule<T>>,
    applies: impl Fn(&ScriptedRule<T>) -> bool,
) -> Option<ScriptedRule<T>> {
    let index = rules.iter().position(applies)?;
    let rule = &mut rules[index];
    rule.times = rule.times.map(|times| times - 1);
    Some(if rule.times == Some(0) { rules.remove(index) } else { rule.clone() })
}
