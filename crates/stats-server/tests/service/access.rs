//! Static tokens, roles and CORS.

use crate::support::{DOCUMENT, Raw, Service};

const TOKENS: [&str; 6] =
    ["--read-token", "reader,next-reader", "--write-token", "writer", "--admin-token", "boss"];

#[test]
fn every_operation_asks_for_the_role_that_the_contract_names() {
    let service = Service::with(&TOKENS);
    let roles =
        [("read", "Bearer next-reader"), ("write", "bearer  writer"), ("admin", "Bearer boss")];
    for (path, item) in DOCUMENT["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            // The unknown parameter shows that a request got past the guard, without its doing anything.
            let call = |headers: &[_]| {
                service.send(&method.to_uppercase(), &format!("{path}?x=1"), headers, b"")
            };
            let Some(needed) =
                roles.iter().position(|(role, _)| operation["security"][0]["bearer"][0] == *role)
            else {
                assert!(["/health", "/ready"].contains(&path.as_str()), "{path} is public");
                call(&[]).expect(400);
                continue;
            };
            assert_eq!(
                call(&[]).expect_error(401, "UNAUTHORIZED").header("www-authenticate"),
                "Bearer"
            );
            for (rank, (_, token)) in roles.iter().enumerate() {
                call(&[("authorization", token)]).expect(if rank < needed { 403 } else { 400 });
            }
        }
    }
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
