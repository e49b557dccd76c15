//! Rules, in the responses and in the table.

use crate::support::{Service, call, items, race, redirect};
use serde_json::{Value, json};

fn keys(table: &str) -> Vec<Value> {
    items(table).iter().map(|item| item["sk"]["S"].clone()).collect()
}

#[test]
#[ignore = "needs moto"]
fn a_rule_is_stored_in_the_edges_format_and_nothing_more() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let spelled_as_floats = redirect(100).to_string().replace("301", "301.0").replace("100", "1e2");
    let created = service.send("POST", &rules, spelled_as_floats).expect(201);
    let condition = json!({ "matchType": { "S": "path" }, "matchOperator": { "S": "equals" }, "matchValue": { "S": "/winter" } });
    let stored = json!({
        "pk": { "S": "shop.example.org" }, "sk": { "S": "REDIRECT#00100" }, "type": { "S": "erMatchRule" },
        "statusCode": { "N": "301" }, "redirectURL": { "S": "/sale" }, "matches": { "L": [{ "M": condition }] },
    });
    assert_eq!(items(&table), [stored]);
    let rule = format!("{rules}/REDIRECT%2300100");
    let read = service.get(&rule).expect(200);
    assert_eq!((&read.json, read.header("etag")), (&created.json, created.header("etag")));
    service.send("POST", &rules, redirect(100)).expect_error(409, "RULE_EXISTS", "/priority");

    assert_eq!(read.header("cache-control"), "no-store");
    // A second try might meet the first, and call it "taken".
    service.aws.before("PutItem", || Some((500, json!({ "__type": "InternalServerError" }))));
    service.send("POST", &rules, redirect(5)).expect_error(502, "TARGET_UNREACHABLE", "");

    let mut disabled = read.json;
    disabled["disabled"] = true.into();
    assert_eq!(
        service.send("PATCH", &rule, json!({ "disabled": true })).expect(200).json,
        disabled
    );
    assert_eq!(service.get(&rules).json, json!([disabled]));
    service.send("DELETE", &rule, Value::Null).expect(204);
    for (method, body) in [
        ("PATCH", json!({ "disabled": true })),
        ("PUT", redirect(100)),
        ("PUT", redirect(7)),
        ("DELETE", Value::Null),
        ("GET", Value::Null),
    ] {
        service.send(method, &rule, body).expect_error(404, "NOT_FOUND", "no such rule");
    }
    assert_eq!(items(&table), [Value::Null; 0]);
}

#[test]
#[ignore = "needs moto"]
fn a_rule_that_was_read_can_be_put_back_and_keeps_its_place() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let rule = format!("{rules}/REDIRECT%2300070");
    service.send("POST", &rules, redirect(70)).expect(201);
    let (read, before) = (service.get(&rule).expect(200), items(&table));
    let tag = read.header("etag");
    let put = service.send_with("PUT", &rule, &[("if-match", tag)], &read.json).expect(200);
    assert_eq!((&put.json, put.header("etag")), (&read.json, tag));

    for (field, value, words) in [
        ("sk", "REDIRECT#00071", "/sk: is the server's to set"),
        ("sk", "REWRITE#00070", "To move the rule, send priority"),
        ("pk", "blog.example.org", "/pk: is the server's to set"),
    ] {
        let mut contradicting = read.json.clone();
        contradicting[field] = value.into();
        service.send("PUT", &rule, contradicting).expect_error(400, "VALIDATION_ERROR", words);
    }
    let copy = service.send("POST", &rules, &read.json);
    copy.expect_error(409, "RULE_EXISTS", "/priority: is taken");
    assert_eq!(items(&table), before);
    service.send("DELETE", &rule, "").expect(204);
    assert_eq!(service.send("POST", &rules, &read.json).expect(201).json, read.json);

    let mut edited = read.json;
    edited["redirectURL"] = "/other".into();
    service.send("PUT", &rule, &edited).expect(200);
    assert_eq!(service.get(&rules).json, json!([edited]));
    let rewrite =
        json!({ "type": "frMatchRule", "matches": [], "forwardSettings": { "pathAndQS": "/x" } });
    service.send("PUT", &rule, rewrite).expect(200);
    assert_eq!(keys(&table), ["REWRITE#00070"]);
}

#[test]
#[ignore = "needs moto"]
fn a_move_happens_whole_or_not_at_all() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let mut echo = service.send("POST", &rules, redirect(1)).expect(201).json;
    service.send("POST", &rules, redirect(2)).expect(201);
    let (before, first) = (items(&table), format!("{rules}/REDIRECT%2300001"));
    (echo["priority"], echo["redirectURL"]) = (2.into(), "/other".into());
    service.send("PUT", &first, &echo).expect_error(409, "RULE_EXISTS", "");
    assert_eq!(items(&table), before);

    // A conflict with another transaction is no "already exists".
    let conflict = json!({ "__type": "TransactionCanceledException", "CancellationReasons": [{ "Code": "None" }, { "Code": "TransactionConflict" }] });
    service.aws.before("TransactWriteItems", || Some((400, conflict)));
    let rewrite = json!({ "type": "frMatchRule", "priority": 2, "matches": [], "forwardSettings": { "pathAndQS": "/x" } });
    assert_eq!(service.send("PUT", &first, rewrite).expect(200).json["sk"], "REWRITE#00002");
    assert_eq!(keys(&table), ["REDIRECT#00002", "REWRITE#00002"]);
}

#[test]
#[ignore = "needs moto"]
fn of_twenty_racing_moves_one_wins_and_one_copy_remains() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    service.send("POST", &rules, redirect(99)).expect(201);
    let statuses = race(|priority| {
        service.send("PUT", &format!("{rules}/REDIRECT%2300099"), redirect(priority))
    });
    assert_eq!(statuses, [vec![200], vec![404; 19]].concat());
    assert!(matches!(&keys(&table)[..], [only] if only != "REDIRECT#00099"));
}

#[test]
#[ignore = "needs moto"]
fn a_stale_if_match_changes_nothing_even_if_it_goes_stale_on_the_way() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let rule = format!("{rules}/REDIRECT%2300001");
    service.send("POST", &rules, redirect(1)).expect(201);
    for (method, action, body) in [
        ("PUT", "PutItem", redirect(1)),
        ("PUT", "TransactWriteItems", redirect(2)),
        ("PATCH", "UpdateItem", json!({ "disabled": false })),
        ("DELETE", "DeleteItem", Value::Null),
    ] {
        let tag = service.send("PUT", &rule, redirect(1)).expect(200).header("etag").to_owned();
        let mut rival = items(&table).remove(0);
        rival["disabled"] = json!({ "BOOL": true });
        let overtake = json!({ "TableName": table, "Item": rival });
        service.aws.before(action, move || (call("PutItem", overtake), None).1);
        for _ in ["on the way", "from the start"] {
            service.send_with(method, &rule, &[("if-match", &tag)], &body).expect_error(
                412,
                "PRECONDITION_FAILED",
                "",
            );
            assert_eq!(items(&table), [rival.clone()]);
        }
    }
    let weakened = format!(r#""other", W/{}"#, service.get(&rule).header("etag"));
    service.send_with("PUT", &rule, &[("if-match", &weakened)], redirect(2)).expect(200);
    assert_eq!(keys(&table), ["REDIRECT#00002"]);
}

#[test]
#[ignore = "needs moto"]
fn three_thousand_rules_list_whole_and_a_marker_is_no_rule() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let item = |pk: &str, sk: String| json!({ "PutRequest": { "Item": { "pk": { "S": pk }, "sk": { "S": sk }, "redirectURL": { "S": "/".repeat(900) } } } });
    let mut all: Vec<Value> = (0..3_000)
        .map(|priority| item("shop.example.org", format!("REDIRECT#{priority:05}")))
        .collect();
    all.extend([
        item("shop.example.org", "HOST".into()),
        item("a.example", "HOST".into()),
        item("b.example", "REWRITE#00001".into()),
    ]);
    for some in all.chunks(25) {
        call("BatchWriteItem", json!({ "RequestItems": { &table: some } }));
    }
    let empty_page = json!({ "Items": [], "LastEvaluatedKey": { "pk": { "S": "shop.example.org" }, "sk": { "S": "HOST" } } });
    service.aws.before("Query", || Some((200, empty_page)));
    let listed = service.get(&rules).expect(200).json;
    let listed: Vec<_> =
        listed.as_array().unwrap().iter().map(|rule| rule["sk"].as_str().unwrap()).collect();
    assert!(
        listed.len() == 3_000 && listed.is_sorted() && service.aws.calls_with(".Query").len() >= 4
    );
    assert_eq!(service.get(&rules).json.as_array().unwrap().len(), 3_000);

    let summary = |host, redirects, rewrites| json!({ "host": host, "redirects": redirects, "rewrites": rewrites });
    let hosts = rules.replace("/Shop.example.org/rules", "");
    assert_eq!(
        service.get(&hosts).json,
        json!([
            summary("a.example", 0, 0),
            summary("b.example", 0, 1),
            summary("shop.example.org", 3_000, 0)
        ])
    );
    assert_eq!(service.get(&format!("{hosts}/unknown.example/rules")).json, json!([]));
}
