//! The three kinds of step, by what each can reach.

use super::scope::{Role, StepScope};
use crate::failure::Checked;
use crate::stage::{Clients, UnderTest, World};

/// A step that acts on the subject, or judges it.
pub(crate) trait SubjectStep {
    /// Refuses what can't be played, and notes what the step needs and defines. Variables hold only stand-ins yet.
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked;
}

/// A step that can't reach the subject: it acts on the daemon, or on the case's own variables and time.
pub(crate) trait WorldStep {
    /// As [`SubjectStep::check`].
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, world: &mut World) -> Checked;
}

/// A step of an audit, in which the harness's own clients judge the daemon.
pub(crate) trait AuditStep {
    /// As [`SubjectStep::check`].
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked;
}
