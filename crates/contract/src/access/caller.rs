//! What a handler learns of who sent a request.

use super::Protection;
use super::actor::Actor;
use crate::ApiError;

/// Who sent a request. The handler of an operation with `x-caller` gets it.
#[derive(Clone, Default)]
pub struct Caller<'a> {
    /// The actor and its role.
    pub(crate) identity: Option<(Actor<'a>, &'static str)>,
    /// Set if protected mode limits this caller, with the reason.
    pub(crate) limited_by: Option<(&'a Protection, &'static str)>,
}

impl Caller<'_> {
    /// The name of the caller's token, or its JWT's subject. `None` if the service asks for no token.
    ///
    /// It has 1 to 255 bytes, with no control character and no secret.
    pub fn actor(&self) -> Option<&str> {
        self.identity.as_ref().map(|(actor, _)| actor.as_str())
    }

    /// The strongest that its token grants. `None` if the service asks for no token.
    pub fn role(&self) -> Option<&'static str> {
        self.identity.as_ref().map(|(_, role)| *role)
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
