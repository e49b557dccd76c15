//! Tokens from an OIDC issuer, against a key server on loopback.

use crate::support::{Answer, NOW, Raw, Service, eventually};
use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::KeySize;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, RsaKeyPair};
use axum::routing::get;
use axum::{Json, Router};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::runtime::Runtime;

struct SigningKey {
    id: &'static str,
    algorithm: Algorithm,
    key: EncodingKey,
}

impl SigningKey {
    fn elliptic(id: &'static str) -> Self {
        let der =
            EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).unwrap().to_pkcs8v1().unwrap();
        Self { id, algorithm: Algorithm::ES256, key: EncodingKey::from_ec_der(der.as_ref()) }
    }

    /// What Cognito signs with.
    fn rsa(id: &'static str) -> Self {
        const PKCS8_HEADER_BYTES: usize = 26;
        let der = RsaKeyPair::generate(KeySize::Rsa2048).unwrap().as_der().unwrap();
        Self {
            id,
            algorithm: Algorithm::RS256,
            key: EncodingKey::from_rsa_der(&der.as_ref()[PKCS8_HEADER_BYTES..]),
        }
    }

    fn public(&self) -> Value {
        let mut jwk = Jwk::from_encoding_key(&self.key, self.algorithm).unwrap();
        jwk.common.key_id = Some(self.id.into());
        json!(jwk)
    }

    fn sign(&self, claims: &Value) -> String {
        let header = Header { kid: Some(self.id.into()), ..Header::new(self.algorithm) };
        jsonwebtoken::encode(&header, claims, &self.key).unwrap()
    }
}

struct KeyServer {
    url: String,
    published: Arc<Mutex<Value>>,
    fetches: Arc<AtomicUsize>,
    _runtime: Runtime,
}

impl KeyServer {
    fn start(keys: &[Value]) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (published, fetches) =
            (Arc::new(Mutex::new(json!(keys))), Arc::<AtomicUsize>::default());
        let (keys, counter) = (published.clone(), fetches.clone());
        let router = Router::new()
            .route(
                "/.well-known/openid-configuration",
                get(Json(json!({ "jwks_uri": format!("{url}/keys") }))),
            )
            .route(
                "/keys",
                get(async move || {
                    counter.fetch_add(1, SeqCst);
                    Json(json!({ "keys": *keys.lock().unwrap() }))
                }),
            );
        let contract =
            contract::Contract::parse(stats_api::DOCUMENT, Default::default(), &Default::default())
                .unwrap();
        runtime.spawn(contract.server(router).serve(listener, std::future::pending()));
        Self { url, published, fetches, _runtime: runtime }
    }

    /// A service that trusts this issuer, and fetches its keys again after `pause` at the earliest.
    fn service(&self, pause: Duration) -> Service {
        Service::adjusted(
            NOW,
            &["--jwt-issuer", &self.url, "--jwt-audience", "stats,console"],
            |settings| {
                let issuer = settings.policy.access.issuer.as_mut().unwrap();
                (issuer.refetch_pause, issuer.keys_max_age) = (pause, pause);
            },
        )
    }

    /// Those of a valid reader, with some replaced or, by `null`, removed.
    fn claims(&self, changes: Value) -> Value {
        let mut claims = json!({ "iss": self.url, "aud": "stats", "exp": get_current_timestamp() + 600, "scope": "statistics/read" });
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        claims
    }
}

const NEVER: Duration = Duration::from_secs(3_600);

fn read(service: &Service, token: &str) -> Answer {
    service.send("GET", "/statistics", &[("authorization", &format!("Bearer {token}"))], b"")
}

#[test]
fn roles_come_from_scopes_or_groups() {
    let key = SigningKey::rsa("a");
    let issuer = KeyServer::start(&[json!({ "kty": "unheard-of" }), key.public()]);
    let service = issuer.service(NEVER);
    for (changes, may_read, may_delete) in [
        (json!({}), 200, 403),
        (json!({ "scope": "openid statistics/admin", "aud": ["other", "stats"] }), 200, 204),
        (
            json!({ "aud": null, "client_id": "console", "scope": null, "cognito:groups": ["statistics/admin"] }),
            200,
            204,
        ),
        (json!({ "scope": "admin", "groups": ["admin"] }), 403, 403),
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
    // The header is {"alg":"none","kid":"a"}.
    let unsigned = format!(
        "eyJhbGciOiJub25lIiwia2lkIjoiYSJ9.{}.",
        key.sign(&valid).split('.').nth(1).unwrap()
    );
    for (token, cause) in [
        (with(json!({ "exp": now - 60 })), "expired"),
        (with(json!({ "exp": null })), "lacks exp"),
        (with(json!({ "nbf": now + 600 })), "not valid yet"),
        (with(json!({ "iss": "https://elsewhere.example" })), "another issuer"),
        (with(json!({ "aud": "billing" })), "another audience"),
        (with(json!({ "aud": null })), "another audience"),
        (with(json!({ "token_use": "id" })), "access token"),
        (SigningKey::elliptic("a").sign(&valid), "signature"),
        (SigningKey::elliptic("b").sign(&valid), "does not publish"),
        (symmetric("a").sign(&valid), "algorithm"),
        (symmetric("shared").sign(&valid), "does not publish"),
        (unsigned, "no signed JWT"),
    ] {
        read(&service, &token).expect_error(401, "UNAUTHORIZED").saying(cause);
    }
    read(&service, &key.sign(&valid)).expect(200);
    assert_eq!(issuer.fetches.load(SeqCst), 1, "unknown keys must not cause a fetch each");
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
