//! From the bytes of a request to validated, typed values.

mod body;
mod budget;
mod coding;
mod explain;
mod field_search;
mod ignored_body;
mod intake;
mod media;
mod ndjson;
mod parameters;
mod raw_body;
mod schema;
mod shape;
mod yaml;

pub(crate) use body::BodyRules;
pub(crate) use ignored_body::IgnoredBody;
pub(crate) use intake::Intake;
pub(crate) use media::{Media, MediaTypes};
pub(crate) use parameters::{ParameterRules, names_in_query};
pub(crate) use raw_body::RawBodyRules;
pub(crate) use schema::Schema;
pub(crate) use shape::ShapeLimit;

pub use budget::Charge;
pub use raw_body::RawBody;
pub use yaml::to_json as yaml_to_json;
