//! Keeps the facts in a directory. `docs/operations.md` describes its files.

mod claim;
mod database;
mod files;
mod head;
mod keeper;
mod log;

pub(crate) use keeper::keep;
