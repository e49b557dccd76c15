//! Finds the token in an `Authorization` header.

use super::unauthorized;
use crate::ApiError;
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;

/// All that follows the scheme.
pub(super) fn token(headers: &HeaderMap) -> Result<&str, ApiError> {
    let header = headers.get(AUTHORIZATION).map(|header| header.to_str()).transpose();
    let header = header.map_err(|_| {
        unauthorized("the token has a character that is not ASCII, such as a no-break space")
    })?;
    header
        .and_then(after_scheme)
        .ok_or_else(|| unauthorized("send the header Authorization: Bearer <token>"))
}

/// The token without what is often pasted along with it: quotes, the header's name, and the scheme once more.
pub(super) fn bare(pasted: &str) -> &str {
    let text = unquoted(pasted);
    let text = after_prefix(text, "authorization:").unwrap_or(text).trim();
    unquoted(after_scheme(text).unwrap_or(text))
}

fn after_scheme(text: &str) -> Option<&str> {
    Some(after_prefix(text, "bearer")?.strip_prefix([' ', '\t'])?.trim())
}

fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

fn unquoted(text: &str) -> &str {
    let inside = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text).trim()
}

#[cfg(test)]
mod tests {
    use crate::access::Authenticator;
    use crate::{Access, Token};
    use axum::http::header::AUTHORIZATION;
    use axum::http::{HeaderMap, HeaderValue};

    /// Sends `header` to a server whose only token is `known`. A refusal gives its debug text.
    async fn admit(known: &str, header: &str) -> Result<(), String> {
        let tokens = vec![Token::unnamed("write", known)];
        let access = Access { roles: vec!["write"], tokens, ..Access::default() };
        let guard = Authenticator::new(&access).unwrap().guard("write").unwrap();
        let header = HeaderValue::from_bytes(header.as_bytes()).unwrap();
        let headers = HeaderMap::from_iter([(AUTHORIZATION, header)]);
        guard.admit(&headers).await.map(drop).map_err(|error| format!("{error:?}"))
    }

    #[tokio::test]
    async fn a_token_is_taken_as_people_paste_it() {
        for pasted in [
            "w",
            "  w ",
            "Bearer w",
            " bearer   w ",
            "BEARER\tw",
            "\"w\"",
            "Bearer 'w'",
            "Authorization: Bearer w",
            "'authorization:Bearer w'",
        ] {
            assert_eq!(admit("w", &format!("Bearer {pasted}")).await, Ok(()), "{pasted}");
        }
    }

    #[tokio::test]
    async fn a_known_token_that_looks_pasted_is_matched_whole() {
        for known in ["Bearer w", "\"w\"", "bearer", "bearerw"] {
            assert_eq!(admit(known, &format!("Bearer {known}")).await, Ok(()), "{known}");
            assert!(admit(known, "Bearer w").await.is_err(), "{known}");
        }
    }

    #[tokio::test]
    async fn a_refusal_names_its_cause() {
        for (header, cause) in [
            ("Bearer Bearer W", "not known"),
            ("Bearer Bearerw", "not known"),
            ("Bearer \"w", "not known"),
            ("Bearer \"\"", "not known"),
            ("Bearer w\u{a0}", "not ASCII"),
            ("Bearerw", "send the header"),
            ("Basic w", "send the header"),
        ] {
            let refusal = admit("w", header).await.unwrap_err();
            assert!(refusal.contains(cause), "{header}: {refusal}");
        }
    }
}
