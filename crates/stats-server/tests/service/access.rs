//! Static tokens, roles and CORS.

use crate::support::{DOCUMENT, Raw, Service};
use std::collections::BTreeSet;

const TOKENS: [&str; 6] =
    ["--read-token", "reader,next-reader", "--write-token", "writer", "--admin-token", "boss"];

const PUBLIC: [u16; 5] = [400, 400, 400, 400, 400];
const READ: [u16; 5] = [401, 400, 400, 400, 400];
const WRITE: [u16; 5] = [401, 403, 400, 400, 400];
const OPERATOR: [u16; 5] = [401, 403, 403, 400, 400];
const ADMIN: [u16; 5] = [401, 403, 403, 403, 400];

/// What each route answers to no token, and to `read`, `write`, `operator` and `admin`. The 400 is for an unknown
/// parameter, which shows that a request got past the guard without its doing anything.
const ROUTES: &[(&str, [u16; 5])] = &[
    ("GET /health", PUBLIC),
    ("GET /ready", PUBLIC),
    ("GET /blocks", READ),
    ("GET /caller", READ),
    ("GET /controls", READ),
    ("GET /controls/{name}", READ),
    ("GET /controls/{name}/overrides", READ),
    ("GET /denials", READ),
    ("GET /events", READ),
    ("GET /keys/{key}", READ),
    ("GET /keys/{key}/block", READ),
    ("GET /keys/{key}/overrides/{name}", READ),
    ("GET /metrics", READ),
    ("GET /statistics", READ),
    ("GET /statistics/controls", READ),
    ("GET /statistics/currencies", READ),
    ("GET /statistics/decimal", READ),
    ("GET /statistics/history", READ),
    ("GET /statistics/percentiles", READ),
    ("GET /statistics/stream", READ),
    ("GET /statistics/top", READ),
    ("GET /transactions", READ),
    ("POST /decisions", WRITE),
    ("POST /transactions", WRITE),
    ("POST /transactions/batch", WRITE),
    ("POST /transactions/capture", WRITE),
    ("POST /transactions/check", WRITE),
    ("POST /transactions/void", WRITE),
    ("POST /controls/{name}/overrides", OPERATOR),
    ("PUT /keys/{key}/block", OPERATOR),
    ("DELETE /keys/{key}/block", OPERATOR),
    ("DELETE /keys/{key}/counters", OPERATOR),
    ("PUT /keys/{key}/overrides/{name}", OPERATOR),
    ("DELETE /keys/{key}/overrides/{name}", OPERATOR),
    ("GET /backup", ADMIN),
    ("PUT /controls", ADMIN),
    ("PUT /controls/{name}", ADMIN),
    ("DELETE /controls/{name}", ADMIN),
    ("DELETE /keys/{key}", ADMIN),
    ("DELETE /transactions", ADMIN),
];

#[test]
fn the_table_has_every_route_of_the_contract() {
    let routes = DOCUMENT["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
        let methods = item.as_object().unwrap().keys();
        methods.map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let listed = ROUTES.iter().map(|(route, _)| route.to_string());
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(routes));
}

#[test]
fn every_route_admits_its_role_and_those_above() {
    let unnamed = [&TOKENS[..], &["--operator-token", "agent"]].concat();
    let named = ["--token", "a:read:next-reader,b:write:writer,c:operator:agent,d:admin:boss"];
    let tokens = ["Bearer next-reader", "bearer  writer", "Bearer agent", "Bearer boss"];
    for service in [Service::with(&unnamed), Service::with(&named)] {
        for (route, expected) in ROUTES {
            let (method, path) = route.split_once(' ').unwrap();
            let call = |headers: &[_]| service.send(method, &format!("{path}?x=1"), headers, b"");
            let statuses = tokens.map(|token| call(&[("authorization", token)]).status);
            assert_eq!(statuses, expected[1..], "{route}");
            let anonymous = call(&[]);
            assert_eq!(anonymous.status, expected[0], "{route}");
            if anonymous.status == 401 {
                let refusal = anonymous.expect_error(401, "UNAUTHORIZED");
                assert_eq!(refusal.header("www-authenticate"), "Bearer");
            }
        }
    }
}

#[test]
fn a_caller_learns_its_name_and_role() {
    let service = Service::with(&["--token", "desk:operator:agent,wall:read:screen"]);
    for (token, actor, role) in [("agent", "desk", "operator"), ("screen", "wall", "read")] {
        let answer =
            service.send("GET", "/caller", &[("authorization", &format!("Bearer {token}"))], b"");
        assert_eq!(answer.json(), serde_json::json!({ "actor": actor, "role": role }));
    }
    assert_eq!(Service::start().get("/caller").text, r#"{"actor":"anonymous","role":"admin"}"#);
}

#[test]
fn only_an_admin_may_delete_and_only_an_exact_token_counts() {
    let service = Service::with(&TOKENS);
    let delete = |token| service.send("DELETE", "/transactions", &[("authorization", token)], b"");
    delete("Bearer writer").expect_error(403, "FORBIDDEN").saying("admin");
    for wrong in ["Bearer bos", "Bearer boss2", "Bearer BOSS", "Bearer ", "boss", "Basic boss"] {
        delete(wrong).expect(401);
    }
    delete("Bearer boss").expect(204);
}

#[test]
fn one_token_closes_all_but_the_probes_and_the_docs() {
    let service = Service::with(&["--admin-token", "boss"]);
    service.get("/statistics").expect(401);
    for path in ["/health", "/ready", "/openapi.json", "/docs/"] {
        service.get(path).expect(200);
    }
}

#[test]
fn a_stranger_is_refused_before_the_body_is_read() {
    let service = Service::with(&TOKENS);
    assert!(
        Raw::stalled_post(&service, "/transactions/batch", 1_000_000, 0)
            .rest()
            .starts_with("HTTP/1.1 401")
    );
}

#[test]
fn a_listed_origin_may_call_and_read_errors() {
    let service = Service::with(&[
        "--cors-origin",
        "https://Shop.example:443/",
        "--cors-origin",
        "http://localhost:5173",
        "--read-token",
        "t",
    ]);
    let allowed = |origin, path| {
        service
            .send("GET", path, &[("origin", origin)], b"")
            .header("access-control-allow-origin")
            .to_owned()
    };
    for path in ["/health", "/statistics", "/nowhere"] {
        assert_eq!(allowed("https://shop.example", path), "https://shop.example");
        assert_eq!(allowed("https://other.example", path), "");
    }
    let asking = [
        ("origin", "http://localhost:5173"),
        ("access-control-request-method", "POST"),
        ("access-control-request-headers", "authorization,content-type"),
    ];
    let preflight = service.send("OPTIONS", "/transactions", &asking, b"").expect(200);
    assert_eq!(preflight.header("access-control-allow-origin"), "http://localhost:5173");
    assert_eq!(preflight.header("access-control-allow-headers"), "authorization,content-type");

    let closed = Service::start().send("GET", "/statistics", &asking[..1], b"");
    assert_eq!(closed.header("access-control-allow-origin"), "");
}
