//! From the bytes of a request to validated, typed values.

mod body;
mod explain;
mod intake;
mod media;
mod ndjson;
mod query;
mod schema;

pub(crate) use body::BodyRules;
pub(crate) use intake::Intake;
pub(crate) use query::QueryRules;
pub(crate) use schema::Schema;
