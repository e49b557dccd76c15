//! Tokens from an OIDC issuer, against a key server on loopback.

mod discovery;
mod issuer;
pub mod private_ca;

use crate::support::{Answer, Client, Raw, eventually};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use issuer::{KeyServer, SigningKey};
use jsonwebtoken::{Algorithm, EncodingKey, get_current_timestamp};
use serde_json::json;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

const NEVER: Duration = Duration::from_secs(3_600);

fn read(service: &Client, token: &str) -> Answer {
    service.send("GET", "/statistics", &[("authorization", &format!("Bearer {token}"))], b"")
}

#[test]
fn roles_come_from_scopes_groups_roles_or_permissions() {
    let key = SigningKey::rsa("a");
    let issuer = KeyServer::start(&[json!({ "kty": "unheard-of" }), key.public()]);
    let service = issuer.service(NEVER);
    let keycloak = |realm_roles: &[&str], client: &str, role: &str| {
        json!({
            "typ": "Bearer",
            "aud": ["stats", client],
            "scope": "openid profile",
            "realm_access": { "roles": realm_roles },
            "resource_access": { client: { "roles": [role] } },
        })
    };
    for (changes, may_read, may_delete) in [
        (json!({}), 200, 403),
        (json!({ "scope": "openid statistics/admin", "aud": ["other", "stats"] }), 200, 204),
        (
            json!({ "aud": null, "client_id": "console", "scope": null, "cognito:groups": ["statistics/admin"] }),
            200,
            204,
        ),
        (json!({ "scope": "admin", "groups": ["admin"] }), 403, 403),
        // Auth0.
        (json!({ "scope": "openid", "permissions": ["statistics/admin"] }), 200, 204),
        (json!({ "scope": "openid", "permissions": ["admin"] }), 403, 403),
        // Keycloak.
        (keycloak(&["offline_access", "statistics/admin"], "account", "manage-account"), 200, 204),
        (keycloak(&["admin"], "stats", "statistics/read"), 200, 403),
        (keycloak(&[], "stats.shop.example", "statistics/admin"), 200, 204),
        (keycloak(&[], "billing", "statistics/admin"), 403, 403),
        (keycloak(&[], "stats", "admin"), 403, 403),
        (json!({ "realm_access": "statistics/admin", "resource_access": [7] }), 200, 403),
    ] {
        let token = key.sign(&issuer.claims(changes));
        read(&service, &token).expect(may_read);
        service
            .send("DELETE", "/transactions", &[("authorization", &format!("Bearer {token}"))], b"")
            .expect(may_delete);
    }
    assert_eq!(issuer.fetches.load(SeqCst), 1);
}

#[test]
fn an_operator_may_block_a_key_and_not_erase_it() {
    let key = SigningKey::elliptic("a");
    let issuer = KeyServer::start(&[key.public()]);
    let service = issuer.service(NEVER);
    for (role, blocked, erased) in
        [("write", 403, 403), ("operator", 204, 403), ("admin", 204, 204)]
    {
        let token = key.sign(&issuer.claims(json!({ "scope": format!("statistics/{role}") })));
        let headers = [("authorization", &*format!("Bearer {token}"))];
        service.send("PUT", "/keys/card:1/block", &headers, b"").expect(blocked);
        service.send("DELETE", "/keys/card:2", &headers, b"").expect(erased);
    }
}

#[test]
fn a_token_with_anything_wrong_is_refused_with_the_cause() {
    let key = SigningKey::elliptic("a");
    let symmetric = |id| SigningKey {
        id,
        algorithm: Algorithm::HS256,
        key: EncodingKey::from_secret(key.public().to_string().as_bytes()).unwrap(),
    };
    let issuer = KeyServer::start(&[key.public(), symmetric("shared").public()]);
    let service = issuer.service(NEVER);
    let (valid, now) = (issuer.claims(json!({})), get_current_timestamp());
    let with = |changes| key.sign(&issuer.claims(changes));
    let signed_with = |algorithm: &str| {
        let header =
            BASE64_URL_SAFE_NO_PAD.encode(json!({ "alg": algorithm, "kid": "a" }).to_string());
        format!("{header}.{}", key.sign(&valid).split_once('.').unwrap().1)
    };
    let unsigned = format!("{}.", signed_with("none").rsplit_once('.').unwrap().0);
    for (token, cause) in [
        (with(json!({ "exp": now - 60 })), "expired"),
        (with(json!({ "exp": null })), "lacks exp"),
        (with(json!({ "nbf": now + 600 })), "not valid yet"),
        (with(json!({ "iss": "https://elsewhere.example" })), "another issuer"),
        (with(json!({ "aud": "billing" })), "another audience"),
        (with(json!({ "aud": null })), "another audience"),
        (with(json!({ "token_use": "id" })), "an ID token: send the access token"),
        (with(json!({ "typ": "ID" })), "an ID token"),
        (with(json!({ "typ": "ID", "aud": "frontend" })), "an ID token"),
        (with(json!({ "typ": "Refresh" })), "a refresh token"),
        (with(json!({ "typ": "Offline" })), "a refresh token"),
        (with(json!({ "typ": "Logout" })), "a logout token"),
        (SigningKey::elliptic("a").sign(&valid), "signature"),
        (SigningKey::elliptic("b").sign(&valid), "does not publish"),
        (SigningKey::elliptic("shared").sign(&valid), "does not publish"),
        (signed_with("RS256"), "algorithm is not its key's"),
        (symmetric("a").sign(&valid), r#"algorithm "HS256" is not supported"#),
        (symmetric("shared").sign(&valid), r#"algorithm "HS256" is not supported"#),
        (signed_with("ES512"), r#"algorithm "ES512" is not supported"#),
        (unsigned, r#"algorithm "none" is not supported"#),
        (signed_with(&"x\n".repeat(900)), &format!(r#"algorithm "{}x…" is not"#, r"x\n".repeat(9))),
        ("opaque".into(), "no signed JWT"),
        ("a.b.c".into(), "no signed JWT"),
    ] {
        read(&service, &token).expect_error(401, "UNAUTHORIZED").saying(cause);
    }
    read(&service, &key.sign(&valid)).expect(200);
    assert_eq!(issuer.fetches.load(SeqCst), 1, "unknown keys must not cause a fetch each");
}

#[test]
fn an_event_has_the_subject_of_its_token() {
    let key = SigningKey::elliptic("a");
    let issuer = KeyServer::start(&[key.public()]);
    let service = issuer.service(NEVER);
    let claims = json!({ "sub": "ann@example.com", "scope": "statistics/operator" });
    let token = format!("Bearer {}", key.sign(&issuer.claims(claims)));
    let send = |method, target| service.send(method, target, &[("authorization", &token)], b"");
    send("DELETE", "/keys/card:81/counters").expect(204);
    assert_eq!(send("GET", "/events").json()["events"][0]["actor"], "ann@example.com");
}

#[test]
fn a_stream_ends_when_its_token_stops_being_valid() {
    let key = SigningKey::elliptic("a");
    let issuer = KeyServer::start(&[key.public()]);
    let service = issuer.service(Duration::ZERO);
    let token = key.sign(&issuer.claims(json!({})));
    let mut stream = Raw::send(
        &service,
        &format!("GET /statistics/stream HTTP/1.0\r\nAuthorization: Bearer {token}\r\n\r\n"),
    );
    let mut status = [0; 12];
    std::io::Read::read_exact(&mut stream.0, &mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.0 200");
    *issuer.published.lock().unwrap() = json!([]);
    let lines = std::io::BufRead::lines(std::io::BufReader::new(stream.0));
    assert!(lines.take(100).count() < 100);
}

#[test]
fn keys_rotate_and_outlast_an_outage_of_the_issuer() {
    let (old, new) = (SigningKey::elliptic("old"), SigningKey::elliptic("new"));
    let issuer = KeyServer::start(&[old.public()]);
    let service = issuer.service(Duration::ZERO);
    let (old_token, new_token) =
        (old.sign(&issuer.claims(json!({}))), new.sign(&issuer.claims(json!({}))));
    read(&service, &old_token).expect(200);

    *issuer.published.lock().unwrap() = json!([old.public(), new.public()]);
    read(&service, &new_token).expect(200);
    *issuer.published.lock().unwrap() = json!([new.public()]);
    eventually("the withdrawn key is refused", || read(&service, &old_token).status == 401);

    *issuer.published.lock().unwrap() = json!("out of order");
    read(&service, &old_token).expect(401);
    read(&service, &new_token).expect(200);
}

#[test]
fn until_the_issuer_first_answers_a_token_gets_503() {
    let key = SigningKey::elliptic("a");
    let issuer = KeyServer::start(&[]);
    *issuer.published.lock().unwrap() = json!("out of order");
    let service = issuer.service(Duration::ZERO);
    let token = key.sign(&issuer.claims(json!({})));
    let answer = read(&service, &token).expect_error(503, "STORAGE_UNAVAILABLE");
    assert_eq!(answer.saying("issuer's keys").header("retry-after"), "1");
    read(&service, "opaque").expect_error(401, "UNAUTHORIZED");
    service.get("/statistics").expect_error(401, "UNAUTHORIZED");

    *issuer.published.lock().unwrap() = json!([key.public()]);
    read(&service, &token).expect(200);
}
