//! Why a run could not take place.

/// A reason that there is no verdict: a bad file, a driver that won't start, or nothing to run.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(crate::safety::secret::hide(&message.into()))
    }

    pub(crate) fn unwritable(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("can't write {}: {cause}", path.display()))
    }

    /// Prints the error, and returns the exit code that stands for it.
    pub(crate) fn report(&self) -> std::process::ExitCode {
        // Only an indented line goes without the label, so that no text from outside starts one.
        let lines = crate::safety::text::printable(&self.0);
        for line in lines.lines() {
            let label = if line.starts_with("  ") { "" } else { "error: " };
            crate::safety::text::show_err(&format!("{label}{line}\n"));
        }
        2.into()
    }
}

/// `; did you mean …?` if one of the candidates is close to `word`, else all of them.
pub(crate) fn suggestion<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> String {
    let candidates: Vec<String> =
        candidates.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_lowercase(), &name.to_lowercase());
    match candidates.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("; did you mean `{best}`?"),
        Some(_) => format!("; expected one of `{}`", candidates.join("`, `")),
        None => String::new(),
    }
}

/// The known name that `word` is a slip for. Stricter than [`suggestion`], for where unknown names are allowed.
pub(crate) fn misspelt<'a>(word: &str, known: &'a [String]) -> Option<&'a str> {
    let distance = |name: &&String| strsim::damerau_levenshtein(&word.to_lowercase(), name);
    let nearest = known.iter().min_by_key(distance)?;
    (nearest != word && distance(&nearest) <= nearest.len().div_ceil(4).min(3)).then_some(nearest)
}

pub(crate) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}
