//! The one place where users' YAML is read, within stated limits.

mod exact;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
pub(crate) use serde_saphyr::Spanned;
use serde_saphyr::budget::BudgetBreach;

use crate::error::Error;
use crate::safety::text::{cut, one_line};

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 32;
const MAX_ALIASES: usize = 1_000;
const MAX_NODES: usize = 100_000;
/// The limit on all scalars together, counted again for each alias.
const MAX_TEXT_BYTES: usize = 8 << 20;
const SHOWN_CAUSE_BYTES: usize = 1_000;

/// A file's text, with the path to show for it.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let shown = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::new(format!("{shown}: {cause}")))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Error::new(format!("{shown}: the file is larger than the limit of 1 MiB")));
        }
        let text = String::from_utf8(bytes)
            .map_err(|cause| Error::new(format!("{shown}: not UTF-8 text: {cause}")))?;
        Ok(Self { path: shown, text })
    }

    /// What a file that is about to be updated holds. A new or blank file, a pipe and a device hold nothing.
    pub(crate) fn read_for_update(path: &Path) -> Result<Option<Self>, Error> {
        let source =
            crate::safety::output::is_stored(path).then(|| Self::read(path)).transpose()?;
        Ok(source.filter(|source| !source.text.trim().is_empty()))
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let options = serde_saphyr::options! {
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            allow_numeric_underscores: false,
            with_snippet: false,
            budget: serde_saphyr::budget! {
                max_depth: MAX_DEPTH,
                max_aliases: MAX_ALIASES,
                max_nodes: MAX_NODES,
                max_total_scalar_bytes: MAX_TEXT_BYTES,
                enforce_alias_anchor_ratio: false,
            },
        };
        serde_saphyr::from_str_with_options(&exact::with_stand_ins(&self.text), options).map_err(
            |cause| {
                let line = cause.location().map_or(1, |location| location.line() as usize);
                let mut cause =
                    plain_cause(&cause).unwrap_or_else(|| with_suggestion(&cause.to_string()));
                if self.line(line).contains('\u{a0}') {
                    cause +=
                        " (this line has a no-break space, which YAML doesn't take for a space)";
                }
                self.error_at(line, cause)
            },
        )
    }

    /// A file that states no version has the one that this release reads.
    pub(crate) fn check_version(
        &self,
        stated: Option<&Spanned<Value>>,
        read: u32,
    ) -> Result<(), Error> {
        match stated.filter(|stated| stated.value != read && stated.value != *read.to_string()) {
            None => Ok(()),
            Some(stated) => Err(self.error_at(
                line_of(stated),
                format!("this release reads format version {read}, not {}", stated.value),
            )),
        }
    }

    pub(crate) fn line(&self, number: usize) -> &str {
        self.text.lines().nth(number.saturating_sub(1)).unwrap_or_default()
    }

    pub(crate) fn error_at(&self, line: usize, cause: impl std::fmt::Display) -> Error {
        let (cause, excerpt) =
            (cut(&cause.to_string(), SHOWN_CAUSE_BYTES), cut(self.line(line), 200));
        let place = one_line(&format!("{}:{line}: {cause}", self.path));
        Error::new(format!("{place}\n  {line} | {excerpt}"))
    }
}

/// Rewords the parser's errors that a user wouldn't understand.
fn plain_cause(error: &serde_saphyr::Error) -> Option<String> {
    let nesting = format!("{MAX_DEPTH} levels of nesting");
    let limit = match error {
        serde_saphyr::Error::AliasError { error, .. } => return plain_cause(error),
        serde_saphyr::Error::NullIntoString { .. } => {
            return Some("the value is empty, but it needs some text".into());
        }
        serde_saphyr::Error::Eof { .. } => return Some("the file is empty, or cut short".into()),
        serde_saphyr::Error::InvalidScalar { ty, .. } if ty.starts_with('u') => {
            let most = 1_u128.checked_shl(ty[1..].parse().unwrap_or(usize::BITS))? - 1;
            return Some(format!(
                "expected a whole number up to {most}, without a unit or quotes; a time is in milliseconds, so 2 s is `2000`"
            ));
        }
        serde_saphyr::Error::Budget { breach, .. } => match breach {
            BudgetBreach::Depth { .. } => nesting,
            BudgetBreach::Aliases { .. } => format!("{MAX_ALIASES} aliases"),
            BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. } => {
                format!("{} MiB of text, with its aliases expanded", MAX_TEXT_BYTES >> 20)
            }
            BudgetBreach::Nodes { .. }
            | BudgetBreach::Events { .. }
            | BudgetBreach::RecordedAnchorEvents { .. } => {
                format!("{MAX_NODES} keys and values, with its aliases expanded")
            }
            _ => return None,
        },
        // The scanner looks ahead, and may reach its own limit first.
        _ if error.to_string().starts_with("recursion limit exceeded") => nesting,
        _ => return None,
    };
    Some(format!("the file is past the limit of {limit}"))
}

/// For a value that holds only the format's own words, so that `REST` reads as `rest`.
pub(crate) fn lower_case(words: &Value) -> Value {
    match words {
        Value::String(word) => word.to_lowercase().into(),
        Value::Array(items) => items.iter().map(lower_case).collect(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| (key.to_lowercase(), lower_case(item))).collect()
        }
        other => other.clone(),
    }
}

/// For `deserialize_with`, on a field that holds only the format's own words.
pub(crate) fn in_any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    field: D,
) -> Result<T, D::Error> {
    serde_json::from_value(lower_case(&Value::deserialize(field)?)).map_err(D::Error::custom)
}

pub(crate) fn line_of<T>(node: &Spanned<T>) -> usize {
    node.referenced.line() as usize
}

/// Turns serde's "unknown field `x`, expected one of …" into a suggestion.
pub(crate) fn with_suggestion(message: &str) -> String {
    let Some((head, expected)) =
        message.split_once(", expected ").filter(|(head, _)| head.contains("unknown "))
    else {
        return message.to_owned();
    };
    let Some(word) = head.split('`').nth(1) else { return message.to_owned() };
    let listed =
        expected.split(" at line ").next().unwrap_or(expected).trim_start_matches("one of ");
    let names =
        listed.split(", ").flat_map(|part| part.split(" or ")).map(|name| name.trim_matches('`'));
    format!(
        "{}{}",
        head.replace("unknown variant", "unknown value"),
        crate::error::suggestion(word, names)
    )
}
