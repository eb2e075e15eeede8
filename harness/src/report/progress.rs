//! A run as it goes: a bar on a terminal, and with `--verbose` a line for each case.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::summary::counts;
use super::text::{one_line, paint, show};
use super::verdict::Tally;
use crate::run::{CaseResult, Outcome};

pub(crate) struct Progress {
    bar: ProgressBar,
    cases: usize,
    rounds: usize,
    verbose: bool,
    tally: Tally,
}

/// Hidden unless stdout is a terminal.
pub(crate) fn bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:24}] {pos}/{len} {elapsed} {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stdout())
        .with_style(style.progress_chars("=> "));
    bar.enable_steady_tick(std::time::Duration::from_millis(200));
    bar
}

impl Progress {
    pub(crate) fn new(cases: usize, rounds: usize, verbose: bool) -> Self {
        let bar = bar(cases.saturating_mul(rounds));
        Self { bar, cases, rounds, verbose, tally: Tally::new() }
    }

    /// `is_new` is false if an earlier round gave this case the same outcome.
    pub(crate) fn record(&mut self, result: &CaseResult, is_new: bool) {
        *self.tally.entry(result.outcome).or_default() += 1;
        self.bar.inc(1);
        let (in_a_log, finished) = (self.bar.is_hidden(), self.bar.position() as usize);
        if !in_a_log {
            self.bar.set_message(anstream::adapter::strip_str(&counts(&self.tally)).to_string());
        }
        if !self.verbose {
            return;
        }
        if self.rounds == 1 || (is_new && result.outcome.fails_the_run(true)) {
            self.bar.suspend(|| show(&line(result)));
        }
        if in_a_log && self.rounds > 1 && finished.is_multiple_of(self.cases) {
            let round = finished / self.cases;
            show(&format!("round {round} of {}: {}\n", self.rounds, counts(&self.tally)));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn line(result: &CaseResult) -> String {
    let remark = match (&result.known, result.outcome) {
        (Some(known), _) => format!(" ({})", known.reason),
        (_, Outcome::Skip) => format!(" ({})", result.message),
        _ => String::new(),
    };
    let rest = one_line(&format!("{}{remark}", result.name()));
    format!("{} {rest}\n", paint(result.outcome, &format!("{:7}", result.outcome)))
}
