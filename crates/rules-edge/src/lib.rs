//! What the edge function of trackit/edge-cloudfront-redirect-ui does with a host's rules.
//!
//! There is no clock or I/O here. Work is bounded by a [`Budget`] of steps, so an answer is the same on every machine.
//!
//! It has one matcher, which trace, findings, import and export all use, so they cannot disagree.
//!
//! - **Regexes** run on an engine of its own, because no library both follows JavaScript and can stop a search. A seeded test
//!   compares it, and the lower-casing, with Node.
//! - **Rules are indexed** by their rarest literal, so a request meets few of them, and findings grow about linearly.
//! - **A finding about a request**, such as a loop, comes from an example URL that is made from the rule and then traced.
//! - **An import** puts rules only on free keys. Each of its transactions also replaces a token on the host's marker, so two
//!   imports cannot both create a rule.

mod budget;
mod cloudfront;
mod condition;
mod export;
mod findings;
mod host_rules;
pub mod import;
mod index;
mod item_size;
mod listing;
mod note;
pub mod regex;
mod request;
mod rule;
mod target;
mod trace;
mod version;
mod wildcard;

pub use budget::{Budget, GaveUp};
pub use cloudfront::{Refusal, refusals};
pub use condition::{Condition, MatchType, Operator, Subject, lower_case};
pub use export::{Export, export};
pub use findings::{Finding, FindingCode, Findings, Site, hosts_redirected_to};
pub use host_rules::{Decision, HostRules, PAGE_BYTES};
pub use item_size::item_bytes;
pub use note::{Note, NoteCode};
pub use request::{BadUrl, MAX_URL_BYTES, Request};
pub use rule::{Action, Kind, Rule};
pub use target::{Effect, TemplatePart, template_parts};
pub use trace::{Outcome, Step, Trace, Tracer, trace};
