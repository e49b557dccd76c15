//! What a rule may say.

use crate::support::{Service, items, redirect};
use serde_json::{Value, json};

fn rewrite(origin: Value) -> Value {
    json!({ "type": "frMatchRule", "priority": 1, "matches": [], "forwardSettings": { "origin": origin } })
}

fn s3() -> Value {
    json!({ "authMethod": "none", "domainName": "b.s3.example", "path": "", "customHeaders": {} })
}

fn custom() -> Value {
    json!({
        "domainName": "a.example", "path": "/v2", "port": 443, "protocol": "https", "sslProtocols": ["TLSv1.2"],
        "readTimeout": 30, "keepaliveTimeout": 5, "customHeaders": { "x-shop": [{ "key": "X-Shop", "value": "1" }] },
    })
}

#[test]
#[ignore = "needs moto"]
fn each_fault_is_refused_at_its_field_and_stores_nothing() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let (bucket, server) = (rewrite(json!({ "s3": s3() })), rewrite(json!({ "custom": custom() })));
    let (redirect, origin) = (redirect(1), "/forwardSettings/origin");
    let mut cases = vec![
        (&redirect, "/priority".to_owned(), json!(100_000), "0 to 99999"),
        (&redirect, "/statusCode".into(), json!("301"), "301 or 302"),
        (&redirect, "/pk".into(), json!("other.example"), "the server's"),
        (&redirect, "/sk".into(), json!("REDIRECT#00002"), "the server's"),
        (&redirect, "/redirectUrl".into(), json!("/x"), "is unknown"),
        (&redirect, "/matches/0/headerName".into(), json!("a"), "leave it out"),
        (&redirect, "/matches/0/matchValue".into(), json!(""), "1 to 4096"),
        (&bucket, "/statusCode".into(), json!(301), "is unknown"),
        (
            &bucket,
            "/forwardSettings".into(),
            json!({ "useIncomingQueryString": true }),
            "origin, pathAndQS or both",
        ),
        (&bucket, origin.into(), json!({ "s3": s3(), "custom": custom() }), "exactly one"),
        (&bucket, format!("{origin}/s3/region"), json!("eu-west-1"), "leave it out"),
        (&server, format!("{origin}/custom/port"), json!(81), "1024"),
        (&server, format!("{origin}/custom/path"), json!("/v2/"), "does not end"),
        (
            &server,
            format!("{origin}/custom/customHeaders/x-shop/0/value"),
            json!("a\r\nb: c"),
            "CR or LF",
        ),
    ];
    for url in [
        "//evil.example",
        "/\\evil.example",
        "/a b",
        "/a\n",
        "/\t/evil.example",
        "javascript:alert(1)",
        "https://",
        "sale",
    ] {
        cases.push((&redirect, "/redirectURL".into(), json!(url), "/path"));
    }
    for (valid, path, value, words) in cases {
        let (mut body, (parent, name)) = (valid.clone(), path.rsplit_once('/').unwrap());
        body.pointer_mut(parent).unwrap()[name] = value;
        let answer = service.send("POST", &rules, body).expect(400);
        assert_eq!(answer.json["error"]["details"][0]["path"], path, "{}", answer.json);
        answer.expect_error(400, "VALIDATION_ERROR", words);
    }
    for (from, to, words) in [
        (r#""path""#, r#""header""#, "/matches/0/headerName: is required"),
        (
            r#""equals","matchType":"path","matchValue":""#,
            r#""regex","matchType":"path","matchValue":"(?i)"#,
            "JavaScript",
        ),
        ("erMatchRule", "redirect", "erMatchRule"),
        (r#""priority":1"#, r#""priority":1,"priority":2"#, "/priority: is given twice"),
    ] {
        service.send("POST", &rules, redirect.to_string().replace(from, to)).expect_error(
            400,
            "VALIDATION_ERROR",
            words,
        );
    }
    assert_eq!(items(&table), [Value::Null; 0]);
    service.send("POST", &rules, bucket).expect(201);
    let stored = service.send("PUT", &format!("{rules}/REWRITE%2300001"), &server).expect(200).json;
    assert_eq!(
        (&stored["forwardSettings"], &service.get(&rules).json[0]),
        (&server["forwardSettings"], &stored)
    );
}

#[test]
#[ignore = "needs moto"]
fn a_malformed_path_is_a_bad_request() {
    let service = Service::open();
    let (_, rules) = service.new_target();
    for sk in ["HOST", "REDIRECT", "REDIRECT%231", "redirect%2300001"] {
        service.get(&format!("{rules}/{sk}")).expect_error(400, "BAD_REQUEST", "REDIRECT#00100");
    }
    service.get(&format!("{rules}/%FF")).expect_error(400, "BAD_REQUEST", "UTF-8");
    service.get(&rules.replace(".org", ".org:443")).expect_error(400, "BAD_REQUEST", "port");
    service
        .send(
            "PATCH",
            &format!("{rules}/REDIRECT%2300001"),
            json!({ "disabled": true, "priority": 1 }),
        )
        .expect_error(400, "VALIDATION_ERROR", "/priority");
    service.send("PATCH", &rules, Value::Null).expect_error(405, "METHOD_NOT_ALLOWED", "");
}
