//! The operations. Each is one row of `table`, and one handler in the file of its subject.

mod agents;
mod catalog;
mod checks;
mod field;
mod files;
mod forks;
mod prompts;
mod row;
mod sessions;
mod settings;
mod status;
mod table;
mod transcripts;
mod votes;
mod workspace;
mod writes;

pub(crate) use field::Field;
pub(crate) use row::Row;
pub(crate) use status::initialize_result;
pub(crate) use table::ROWS;
pub(crate) use votes::vote_by_response;

use serde_json::{Value, json};

use crate::Op;

impl Op {
    pub(crate) fn row(self) -> &'static Row {
        &ROWS[ROWS.iter().position(|row| row.op == self).unwrap_or(ROWS.len() - 1)]
    }

    /// The names that [`Operation::params`](crate::Operation::params) can have, or `None` if it can have any.
    pub fn params(self) -> Option<Vec<&'static str>> {
        (self != Self::Unknown).then(|| self.row().fields.iter().map(Field::name).collect())
    }

    /// Describes every operation as JSON: its `op`, REST's `routes` and success `status`, ACP's
    /// `method`, and its `fields`, each with its `name`, its `type` and its place on `rest` and `acp`.
    pub fn table() -> Vec<Value> {
        let describe = |row: &Row| {
            let fields = Vec::from_iter(
                row.fields.iter().map(|field| field.describe(row.routes, row.method.is_some())),
            );
            let status = Some(row.status).filter(|_| !row.routes.is_empty());
            json!({"op": row.op, "routes": row.routes, "status": status, "method": row.method, "fields": fields})
        };
        ROWS.iter().filter(|row| row.op != Self::Unknown).map(describe).collect()
    }
}
