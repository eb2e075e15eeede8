//! Pieces of plain text that several reports use.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use similar::TextDiff;

use crate::run::Outcome;
pub(crate) use crate::safety::text::{cut, one_line, printable, show, show_err};

/// `text`, which must be printable already, in the colour of an outcome.
pub(super) fn paint(outcome: Outcome, text: &str) -> String {
    let style = match outcome {
        Outcome::Pass => AnsiColor::Green.on_default(),
        Outcome::Fail => AnsiColor::Red.on_default().bold(),
        Outcome::Warn | Outcome::Blocked => AnsiColor::Yellow.on_default(),
        Outcome::Error => AnsiColor::Magenta.on_default().bold(),
        Outcome::Known => AnsiColor::Cyan.on_default(),
        Outcome::Skip => Style::new().dimmed(),
    };
    format!("{style}{text}{style:#}")
}

/// `word`, quoted if a shell would otherwise change it.
pub(crate) fn shell_word(word: &str) -> String {
    // Hide tokens first: quoting would disguise them.
    let word = crate::safety::secret::hide(word);
    shlex::Quoter::new().allow_nul(true).quote(&word).map_or(word.clone(), Cow::into_owned)
}

/// Such as "1 case" or "2 cases".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Such as "a, b and 3 more".
pub(crate) fn first_listed(items: impl IntoIterator<Item: ToString>, most: usize) -> String {
    let mut items = items.into_iter();
    let first = listed(items.by_ref().take(most));
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

pub(super) fn indent(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}\n", "")).collect()
}

pub(super) fn diff((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    TextDiff::from_lines(old, new)
        .unified_diff()
        .missing_newline_hint(false)
        .header(old_name, new_name)
        .to_string()
}

/// Rows of cells, in aligned columns.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let visible = |cell: &String| anstream::adapter::strip_str(cell).flat_map(str::chars).count();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(visible).max();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            format!("{cell}{}", " ".repeat(width(column).unwrap_or(0) - visible(cell)))
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("   ").trim_end())
    };
    rows.iter().map(line).collect()
}
