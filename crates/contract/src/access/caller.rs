//! What a handler learns of who sent a request.

use super::Protection;
use super::actor::Actor;
use crate::ApiError;

/// Who sent a request. The handler of an operation with `x-caller` gets it.
#[derive(Clone, Default)]
pub struct Caller<'a> {
    pub(crate) actor: Option<Actor<'a>>,
    /// Set if protected mode limits this caller, with the reason.
    pub(crate) limited_by: Option<(&'a Protection, &'static str)>,
}

impl Caller<'_> {
    /// The name of the caller's token, or its JWT's subject. `None` if the service asks for no token.
    ///
    /// It has 1 to 255 bytes, with no control character and no secret.
    pub fn actor(&self) -> Option<&str> {
        self.actor.as_ref().map(Actor::as_str)
    }

    /// Refuses a remote caller in protected mode, if `is_attempted`. `action` is worded to follow "may".
    pub fn forbid_remote(
        &self,
        action: &str,
        is_attempted: impl FnOnce() -> bool,
    ) -> Result<(), ApiError> {
        match self.limited_by {
            Some((protection, reason)) if is_attempted() => Err(protection.refusal(action, reason)),
            _ => Ok(()),
        }
    }
}
