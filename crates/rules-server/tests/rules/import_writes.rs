//! What an import leaves in the table: alone, interrupted, and among other writers.

use crate::support::{Answer, HOST, Service, items, race, redirect, refusal, seed, stored};
use serde_json::{Value, json};

fn csv(count: usize) -> String {
    (0..count).map(|line| format!("/from{line},/to{line}\n")).collect()
}

fn destinations(lines: std::ops::Range<usize>) -> Vec<String> {
    lines.map(|line| format!("/to{line}")).collect()
}

fn import(service: &Service, rules: &str, query: &str, csv: &str) -> Answer {
    service.send_with(
        "POST",
        &format!("{rules}/import{query}"),
        &[("content-type", "text/csv")],
        csv,
    )
}

/// How many were created, unchanged and rejected.
#[track_caller]
fn counts(answer: Answer) -> [u64; 3] {
    let json = answer.expect(200).json;
    let count = |name| json[name].as_u64().unwrap();
    [count("created"), count("unchanged"), json["rejected"].as_array().unwrap().len() as u64]
}

#[test]
#[ignore = "needs moto"]
fn a_dry_run_gives_the_same_answer_and_a_rejected_line_stops_all() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let file = "/a,/b\n/b,/c\n/kept,/method,308\n";
    let refused = import(&service, &rules, "", file);
    let dry_run = |query| {
        let mut result = import(&service, &rules, query, file).json;
        assert_eq!(result.as_object_mut().unwrap().remove("dryRun"), Some(json!(true)));
        result
    };
    assert_eq!(dry_run("?dryRun=true"), refused.json);
    assert_eq!(refused.json["rejected"][0]["line"], 3);
    assert_eq!(refused.json["findings"][0]["code"], "CHAIN");
    assert_eq!(counts(refused), [0, 0, 1]);
    let dry = dry_run("?dryRun=true&skipRejected=true");
    assert_eq!(items(&table), [Value::Null; 0]);

    let real = import(&service, &rules, "?skipRejected=true", file);
    assert_eq!((&real.json, &dry["findings"][0]["code"]), (&dry, &json!("CHAIN")));
    assert_eq!(counts(real), [2, 0, 1]);
    let before = items(&table);
    assert_eq!(counts(import(&service, &rules, "?skipRejected=true", file)), [0, 2, 1]);
    assert_eq!(items(&table), before);

    let netlify = [("content-type", "text/plain")];
    assert_eq!(
        counts(service.send_with("POST", &format!("{rules}/import"), &netlify, "/team /about\n")),
        [1, 0, 0]
    );
    assert_eq!(service.destinations(&rules), ["/b", "/c", "/about"]);
}

#[test]
#[ignore = "needs moto"]
fn an_interrupted_import_is_finished_in_file_order_by_repeating_it() {
    let service = Service::hurried();
    let (_, rules) = service.new_target();
    let send = || import(&service, &rules, "", &csv(250));
    send().expect_error(503, "CAPACITY_EXCEEDED", "99 rules were created");
    service.aws.before("TransactWriteItems", || refusal("AccessDeniedException"));
    send().expect_error(502, "TARGET_UNREACHABLE", "role. A part may be done");
    assert_eq!(service.destinations(&rules), destinations(0..99));
    send().expect(503);
    assert_eq!(counts(send()), [52, 198, 0]);
    assert_eq!(service.destinations(&rules), destinations(0..250));
}

#[test]
#[ignore = "needs moto"]
fn an_import_outlasts_throttling_and_goes_around_a_rule_that_took_its_key() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    let (_, elsewhere) = service.new_target();
    import(&service, &elsewhere, "", &csv(120)).expect(200);
    let coveted = service.get(&elsewhere).json[110]["sk"].as_str().unwrap()[9..].parse().unwrap();

    let throttled = json!({ "__type": "TransactionCanceledException", "CancellationReasons": [{ "Code": "None" }, { "Code": "ThrottlingError" }] });
    for answer in vec![throttled; 7] {
        service.aws.before("TransactWriteItems", || Some((400, answer)));
    }
    service.aws.before("TransactWriteItems", || None);
    service.aws.before("TransactWriteItems", move || {
        (seed(&table, [stored(HOST, coveted, "/rival")]), None).1
    });
    assert_eq!(counts(import(&service, &rules, "", &csv(120))), [120, 0, 0]);
    let expected = [destinations(0..99), vec!["/rival".into()], destinations(99..120)].concat();
    assert_eq!(service.destinations(&rules), expected);
}

#[test]
#[ignore = "needs moto"]
fn two_imports_that_chose_different_keys_create_each_rule_once() {
    for has_marker in [false, true] {
        let (service, rival) = (Service::open(), Service::open());
        let (table, rules) = service.new_target();
        if has_marker {
            seed(&table, [json!({ "pk": { "S": HOST }, "sk": { "S": "HOST" } })]);
        }
        let same_rules = format!("{}/hosts/{HOST}/rules", rival.register(&table).path());
        service.aws.before("TransactWriteItems", move || {
            rival.send("POST", &same_rules, redirect(50_000)).expect(201);
            assert_eq!(counts(import(&rival, &same_rules, "", &csv(3))), [3, 0, 0]);
            None
        });
        assert_eq!(counts(import(&service, &rules, "", &csv(3))), [0, 3, 0]);
        assert_eq!(service.destinations(&rules), ["/sale", "/to0", "/to1", "/to2"]);
    }
}

#[test]
#[ignore = "needs moto"]
fn a_rule_that_one_read_misses_is_not_created_again() {
    for reads_before in 0..2 {
        let service = Service::open();
        let (_, rules) = service.new_target();
        import(&service, &rules, "", &csv(1)).expect(200);
        (0..reads_before).for_each(|_| service.aws.before("Query", || None));
        service.aws.before("Query", || Some((200, json!({ "Items": [] }))));
        assert_eq!(counts(import(&service, &rules, "", &csv(2))), [1, 1, 0]);
        assert_eq!(service.destinations(&rules), destinations(0..2));
    }
}

#[test]
#[ignore = "needs moto"]
fn a_loop_through_another_host_is_rejected() {
    let service = Service::open();
    let (table, rules) = service.new_target();
    seed(&table, [stored("blog.example.org", 1, &format!("https://{HOST}/blog"))]);
    let file = "/blog,https://blog.example.org/old1\n/news,https://blog.example.org/news\n";
    assert_eq!(counts(import(&service, &rules, "?skipRejected=true", file)), [1, 0, 1]);
    assert_eq!(service.destinations(&rules), ["https://blog.example.org/news"]);
}

/// The proxy answers these itself: moto copies the table for each item of a transaction, which would take an hour.
#[test]
#[ignore = "needs moto"]
fn the_largest_file_is_sent_in_order_in_full_transactions_of_conditional_puts() {
    let service = Service::with(|command, _| command.arg("--no-auth").env("WORK_SECONDS", "600"));
    let (_, rules) = service.new_target();
    (0..102).for_each(|_| service.aws.before("TransactWriteItems", || Some((200, json!({})))));
    assert_eq!(counts(import(&service, &rules, "", &csv(10_000))), [10_000, 0, 0]);
    let (mut sizes, mut sent) = (Vec::new(), Vec::new());
    for call in service.aws.calls_with("REDIRECT#") {
        let body: Value = serde_json::from_str(&call[call.find('{').unwrap()..]).unwrap();
        let parts = body["TransactItems"].as_array().unwrap();
        sizes.push(parts.len());
        for put in parts[1..].iter().map(|part| &part["Put"]) {
            assert_eq!(put["ConditionExpression"], "attribute_not_exists(#n0)");
            sent.push(put["Item"]["redirectURL"]["S"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(sizes, [vec![100; 101], vec![2]].concat());
    assert_eq!(sent, destinations(0..10_000));
}

#[test]
#[ignore = "needs moto"]
fn twenty_imports_of_one_file_share_its_creation() {
    let service = Service::open();
    let (_, rules) = service.new_target();
    let created = std::sync::Mutex::new(0);
    let statuses = race(|_| {
        let answer = import(&service, &rules, "", &csv(5));
        *created.lock().unwrap() += answer.json["created"].as_u64().unwrap();
        answer
    });
    assert_eq!((statuses, created.into_inner().unwrap()), (vec![200; 20], 5));
    assert_eq!(service.destinations(&rules), destinations(0..5));
}
