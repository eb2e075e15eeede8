//! Who may call a run's fakes, and which cases that rules out.

use daemon_transport::TransportType;
use fake_daemon::Config;

use crate::error::Error;
use crate::safety::secret;
use crate::scenario::Case;

#[derive(Debug, Clone, Default)]
pub(crate) struct Access {
    /// The allowed origins. If there are any, the subject is a web page from one of them.
    pub(crate) origins: Vec<String>,
    /// Whether the fakes ask for no token, except in the cases about it.
    pub(crate) no_token: bool,
    /// The real daemon lets in a client without a token, so it refuses none for a wrong one.
    pub(crate) is_open: bool,
}

impl Access {
    /// Makes a fake allow the run's origins, and no others.
    pub(super) fn config(&self, mut config: Config) -> Config {
        config.allowed_origins = Some(self.origins.clone());
        config
    }

    pub(super) fn token_for(&self, case: &Case) -> Option<String> {
        let is_about_it = || case.clause.id == "auth" || names_the_token(case);
        (!self.no_token || is_about_it()).then(secret::new_token)
    }

    /// Refuses a page whose origin isn't allowed, since it would fail every case through no fault of its own.
    pub(super) fn admit(&self, page: Option<&str>) -> Result<(), Error> {
        let fits = |page, allowed: &String| allowed == "*" || allowed.eq_ignore_ascii_case(page);
        match page.filter(|page| !self.origins.iter().any(|allowed| fits(page, allowed))) {
            Some(page) => Err(Error::new(format!(
                "the subject is a web page that the daemon would refuse; add `--allow-origin {page}`"
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn skip_reason(&self, case: &Case) -> Option<String> {
        if self.is_open
            && (case.rule_id().is_some_and(|id| id.starts_with("auth.")) || names_the_token(case))
        {
            return Some("the daemon asks for no token".into());
        } else if self.origins.is_empty() {
            return None;
        }
        let needs = |wire| case.needs.transports.contains(&wire);
        let reason = if needs(TransportType::AcpHttp) {
            "a web page can't use `acp-http`: the daemon neither allows nor exposes \
             `Acp-Connection-Id` across origins"
        } else if needs(TransportType::AcpWs) && self.origins.iter().all(|it| it == "*") {
            "the daemon takes a WebSocket only from an origin that is allowed by name, not by `*`"
        } else {
            case.page_limit?.reason()
        };
        Some(reason.into())
    }
}

fn names_the_token(case: &Case) -> bool {
    let signs = ["$token", "${token}", r#""token":"#, r#""authoriz"#, r#"credentials":"#];
    let mut steps = case.steps.iter().map(|step| step.body.to_string().to_lowercase());
    steps.any(|text| signs.iter().any(|sign| text.contains(sign)))
}
