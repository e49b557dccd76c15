//! A handler learns who calls.
#![allow(clippy::unwrap_used, reason = "test helpers fail by panicking")]

use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, Uri};
use contract::{Access, Contract, Policy, Token};
use serde_json::json;

/// The actor of a request with the secret `abc`.
async fn actor(tokens: &[Token]) -> Option<String> {
    let document = json!({ "paths": { "/": { "get": {
        "operationId": "look", "security": [{ "bearer": ["read"] }],
    } } } });
    let roles = vec!["read", "admin"];
    let access = Access { roles, tokens: tokens.into(), no_auth: true, ..Access::default() };
    let policy = Policy { access, ..Policy::default() };
    let contract = Contract::parse(&document.to_string(), policy, &prometheus::Registry::new());
    let operation = contract.unwrap().operation("look").unwrap();
    let headers = HeaderMap::from_iter([(AUTHORIZATION, "Bearer abc".parse().unwrap())]);
    let caller = operation.authorize(&Uri::default(), &headers).await.unwrap();
    caller.actor().map(str::to_owned)
}

#[tokio::test]
async fn the_actor_is_the_tokens_name_or_else_its_strongest_role_and_a_digest() {
    let (read, admin) = (|| Token::unnamed("read", "abc"), || Token::unnamed("admin", "abc"));
    let named = || Token { name: Some("desk".into()), ..read() };
    assert_eq!(actor(&[]).await, None);
    for (tokens, expected) in [
        ([read(), Token::unnamed("admin", "other")], "read-ba7816bf"),
        ([admin(), read()], "admin-ba7816bf"),
        ([named(), read()], "desk"),
        ([read(), named()], "desk"),
    ] {
        assert_eq!(actor(&tokens).await.as_deref(), Some(expected));
    }
}
