//! Results, as people and programs read them.

mod failure;
mod json;
mod shapes;
mod summary;
mod text;

pub(crate) use self::failure::failure;
pub(crate) use self::json::json;
pub(crate) use self::shapes::shapes;
pub(crate) use self::summary::summary;
pub(crate) use self::text::{printable, shell_word};
