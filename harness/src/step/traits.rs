//! The kinds of step, by what each can reach.

use super::scope::{Role, StepScope};
use crate::failure::{Checked, Failure};
use crate::stage::{Actors, Clients, Program, UnderTest, World};

/// A step that acts on the client under test, or judges it.
pub(crate) trait SubjectStep {
    /// Refuses what can't be played, and notes what the step needs and defines. Variables hold only stand-ins yet.
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, subject: &mut UnderTest, world: &mut World) -> Checked;

    async fn play_with(&self, actors: &mut Actors, world: &mut World) -> Checked {
        self.play(actors.subject.as_mut().ok_or_else(absent)?, world).await
    }
}

/// A step that acts on the program under test, or judges it.
pub(crate) trait ProgramStep {
    /// As [`SubjectStep::check`].
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, program: &mut Program, world: &mut World) -> Checked;

    async fn play_with(&self, actors: &mut Actors, world: &mut World) -> Checked {
        self.play(actors.program.as_mut().ok_or_else(absent)?, world).await
    }
}

/// A step of the harness's own clients, which speak bare HTTP, SSE and WebSocket.
pub(crate) trait BareStep {
    /// As [`SubjectStep::check`].
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, clients: &mut Clients, world: &mut World) -> Checked;

    async fn play_with(&self, actors: &mut Actors, world: &mut World) -> Checked {
        self.play(actors.clients.as_mut().ok_or_else(absent)?, world).await
    }
}

/// A step that needs no client: it acts on the fake daemon, or on the case's own variables and time.
pub(crate) trait WorldStep {
    /// As [`SubjectStep::check`].
    fn check(&self, scope: &mut StepScope) -> Result<Role, String>;

    async fn play(&self, world: &mut World) -> Checked;

    async fn play_with(&self, _: &mut Actors, world: &mut World) -> Checked {
        self.play(world).await
    }
}

fn absent() -> Failure {
    Failure::scenario("the client that takes this step has no part in the case")
}
