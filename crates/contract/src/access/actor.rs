//! The name under which a caller acts.

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::Value;
use std::sync::Arc;

/// The actor of a request without a token, and that of the service itself. No caller may pass for either.
pub const RESERVED_ACTORS: [&str; 2] = ["anonymous", "system"];

const MAX_BYTES: usize = 255;

/// Neither kind is copied for a request.
#[derive(Clone)]
pub(crate) enum Actor<'a> {
    Token(&'a str),
    Jwt(Arc<str>),
}

impl Actor<'_> {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Token(name) => name,
            Self::Jwt(name) => name,
        }
    }
}

/// For a caller without a name. `identity` tells it from others with its role.
pub(super) fn unnamed(role: &str, identity: &str) -> String {
    format!("{role}{}", suffix(identity))
}

/// For a JWT with these claims, which grants `role`.
pub(super) fn of_claims(claims: &Value, role: &str) -> String {
    let text = |claim| claims[claim].as_str().filter(|text| !text.is_empty());
    match ["sub", "client_id", "azp"].into_iter().find_map(text) {
        Some(name) if RESERVED_ACTORS.contains(&name) => format!("jwt:{name}"),
        Some(name) => bounded(name),
        None => unnamed(role, text("iss").unwrap_or_default()),
    }
}

/// A line break could forge a line of the log. The suffix keeps apart names that differ only in what is cut off.
fn bounded(name: &str) -> String {
    let printable = name.split(char::is_control).next().unwrap_or_default();
    if printable.len() == name.len() && name.len() <= MAX_BYTES {
        return name.to_owned();
    }
    let suffix = suffix(name);
    let end = printable.floor_char_boundary(MAX_BYTES - suffix.len());
    format!("{}{suffix}", &printable[..end])
}

/// A dash and the first eight hexadecimal digits of the SHA-256.
fn suffix(text: &str) -> String {
    let hash = digest(&SHA256, text.as_bytes());
    hash.as_ref().iter().take(4).fold("-".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn of_subject(subject: &str) -> String {
        of_claims(&json!({ "sub": subject }), "read")
    }

    #[test]
    fn a_jwt_acts_as_its_subject_or_else_its_client_or_else_its_role() {
        for (claims, actor) in [
            (json!({ "sub": "auth0|ada", "client_id": "app", "azp": "party" }), "auth0|ada"),
            (json!({ "sub": "", "client_id": "app", "azp": "party" }), "app"),
            (json!({ "sub": 7, "azp": "party" }), "party"),
            (json!({ "iss": "abc" }), "operator-ba7816bf"),
            (json!({ "sub": "system" }), "jwt:system"),
            (json!({ "client_id": "anonymous" }), "jwt:anonymous"),
        ] {
            assert_eq!(of_claims(&claims, "operator"), actor);
        }
    }

    #[test]
    fn a_long_subject_is_cut_between_characters_and_stays_distinct() {
        let longest = "a".repeat(MAX_BYTES);
        assert_eq!(of_subject(&longest), longest);
        let [one, other] = ["1", "2"].map(|end| of_subject(&format!("{longest}{end}")));
        assert_eq!((one.len(), other.len()), (MAX_BYTES, MAX_BYTES));
        assert_ne!(one, other);
        let wide = format!("a{}", "é".repeat(200));
        assert_eq!(of_subject(&wide), format!("a{}{}", "é".repeat(122), suffix(&wide)));
    }

    #[test]
    fn a_subject_is_cut_at_a_control_character() {
        assert_eq!(of_subject("ada\nINFO"), format!("ada{}", suffix("ada\nINFO")));
    }
}
