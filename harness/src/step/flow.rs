//! Steps on the case's own variables and time.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Role, StepScope, WorldStep};
use crate::failure::{Checked, Failure, expect_match};
use crate::scenario::pattern;
use crate::stage::World;

pub(super) const MAX_OUTLAST_MS: u64 = 170_000;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    /// The variable's name, without `$`.
    that: String,
    /// A pattern.
    is: Value,
}

impl WorldStep for Check {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        scope.read_variable(&self.that)?;
        pattern::validate(&self.is).map(|()| Role::asserts())
    }

    async fn play(&self, world: &mut World) -> Checked {
        let unbound =
            || Failure::scenario(format_args!("the step that binds `{}` didn't run", self.that));
        expect_match(&self.that, &self.is, world.variables.get(&self.that).ok_or_else(unbound)?)
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Assume {
    #[serde(flatten)]
    holds: Check,
    /// Why the case is skipped otherwise.
    or: String,
}

impl WorldStep for Assume {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        self.holds.check(scope).map(|_| Role::default())
    }

    async fn play(&self, world: &mut World) -> Checked {
        self.holds.play(world).await.map_err(|failure| match failure.blames_the_rule() {
            true => Failure::inapplicable(&self.or),
            false => failure,
        })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Outlast(u64);

impl WorldStep for Outlast {
    fn check(&self, scope: &mut StepScope) -> Result<Role, String> {
        if self.0 > MAX_OUTLAST_MS {
            return Err(format!("`outlast` is limited to {MAX_OUTLAST_MS}"));
        }
        scope.need_waiting(self.0);
        Ok(Role::default())
    }

    async fn play(&self, world: &mut World) -> Checked {
        world.clock.allow(Duration::from_millis(self.0 + self.0 / 2)).await;
        Ok(())
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    pub(crate) times: usize,
    #[schemars(with = "Vec<super::Step>")]
    pub(crate) steps: Vec<Value>,
}

/// A file's repeats are written out as it is read, so none should get here.
impl WorldStep for Repeat {
    fn check(&self, _: &mut StepScope) -> Result<Role, String> {
        Err(UNEXPANDED.into())
    }

    async fn play(&self, _: &mut World) -> Checked {
        Err(Failure::scenario(UNEXPANDED))
    }
}

const UNEXPANDED: &str = "`repeat` can't come from a variable that a step binds";
