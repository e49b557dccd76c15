//! The registry.

use crate::support::{Service, call, create_table, items, race, redirect};
use serde_json::{Value, json};

#[test]
#[ignore = "needs moto"]
fn a_target_is_registered_changed_and_forgotten_without_touching_its_table() {
    let (service, table) = (Service::open(), create_table("rules", &["pk", "sk"]));
    let other = create_table("rules", &["pk", "sk"]);
    let path = service.send("POST", "/targets", json!({ "name": " alpha\n", "region": "eu-west-1", "tableName": table, "roleArn": null })).path();
    let second = service.register(&other).path();
    service.send("POST", &format!("{path}/hosts/a.example/rules"), redirect(1)).expect(201);
    let mut target = service.get(&path).json;
    assert_eq!(
        target,
        json!({ "id": path[9..], "name": "alpha", "region": "eu-west-1", "tableName": table })
    );
    assert_eq!(service.get("/targets").json, json!([target, service.get(&second).json]));

    target["name"] = "Beta".into();
    assert_eq!(service.send("PUT", &path, &target).expect(200).json, target);
    service.send("PUT", &second, &target).expect_error(400, "VALIDATION_ERROR", "/id");
    target["tableName"] = other.into();
    service.send("PUT", &path, &target).expect_error(409, "TARGET_EXISTS", "/tableName");
    service.send("DELETE", &second, Value::Null).expect(204);
    service.send("PUT", &path, &target).expect(200);
    let third = service.register(&table).path();

    for path in [&path, &third] {
        service.send("DELETE", path, Value::Null).expect(204);
        service.send("DELETE", path, Value::Null).expect_error(404, "NOT_FOUND", "");
    }
    service.send("PUT", &path, &target).expect_error(404, "NOT_FOUND", "");
    service.get(&format!("{path}/hosts")).expect_error(404, "UNKNOWN_TARGET", "");
    assert_eq!((items(&service.registry).len(), items(&table).len()), (0, 1));
}

#[test]
#[ignore = "needs moto"]
fn of_twenty_racing_registrations_one_wins() {
    let (service, table) = (Service::open(), create_table("rules", &["pk", "sk"]));
    assert_eq!(race(|_| service.register(&table)), [vec![201], vec![409; 19]].concat());
    assert_eq!(items(&service.registry).len(), 2);
    service.get(&format!("/targets/TABLE%23own%23eu-west-1%23{table}")).expect(404);
}

#[test]
#[ignore = "needs moto"]
fn a_claim_that_appears_after_the_look_still_wins() {
    let (service, table) = (Service::open(), create_table("rules", &["pk", "sk"]));
    let claim = json!({ "TableName": service.registry, "Item": { "id": { "S": format!("TABLE#own#eu-west-1#{table}") } } });
    service.aws.before("TransactWriteItems", move || (call("PutItem", claim), None).1);
    service.register(&table).expect_error(409, "TARGET_EXISTS", "");
    assert_eq!(service.get("/targets").json, json!([]));
}

#[test]
#[ignore = "needs moto"]
fn a_typo_is_refused_and_case_matters() {
    let (service, table) = (Service::open(), create_table("Rules", &["pk", "sk"]));
    service.register(&table.to_lowercase()).expect_error(
        400,
        "VALIDATION_ERROR",
        "/tableName: is no table",
    );
    let elsewhere = json!({ "name": "x", "region": "ap-south-1", "tableName": table });
    service.send("POST", "/targets", elsewhere).expect_error(
        400,
        "VALIDATION_ERROR",
        "/region: is not allowed",
    );
    let path = service.register(&table).path();
    service.aws.fail(&table.to_lowercase(), "AccessDeniedException");
    service.register(&table.to_lowercase()).expect(201);

    call("DeleteTable", json!({ "TableName": table }));
    service.get(&format!("{path}/hosts")).expect_error(502, "TARGET_UNREACHABLE", "does not exist");
}

#[test]
#[ignore = "needs moto"]
fn a_denied_or_throttled_table_registers_with_a_warning_and_later_gives_502() {
    for (code, words) in
        [("AccessDeniedException", "denies access"), ("ThrottlingException", "too busy")]
    {
        let service = Service::open();
        service.aws.fail("guarded", code);
        let rules = service.register("guarded").path() + "/hosts/a.example/rules";
        let answer = service.send("POST", &rules, redirect(1));
        assert!(!answer.json.to_string().contains("secret detail"));
        answer.expect_error(502, "TARGET_UNREACHABLE", words);
        assert!(service.log().contains("could not verify table"));
    }
}

#[test]
#[ignore = "needs moto"]
fn a_role_is_assumed_once_and_signs_every_call_to_its_table() {
    let (service, table) = (Service::open(), create_table("rules", &["pk", "sk"]));
    let with_role = |role| json!({ "name": "x", "region": "eu-west-1", "tableName": table, "roleArn": format!("arn:aws:iam::123456789012:role/{role}") });
    let path = service.send("POST", "/targets", with_role("first")).path();
    service.send("POST", &format!("{path}/hosts/a.example/rules"), redirect(1)).expect(201);
    service.get(&format!("{path}/hosts")).expect(200);
    assert_eq!(service.aws.calls_with("Action=AssumeRole").len(), 1);
    let calls = service.aws.calls_with(&format!(r#""TableName":"{table}""#));
    assert!(
        calls.len() == 3 && calls.iter().all(|call| call.contains("Credential=ASIA")),
        "{calls:?}"
    );
    service.send("POST", "/targets", with_role("second")).expect_error(409, "TARGET_EXISTS", "");
}

#[test]
#[ignore = "needs moto"]
fn a_target_of_format_1_or_of_none_is_read_and_unique() {
    let (service, table) = (Service::open(), create_table("rules", &["pk", "sk"]));
    let mut item = json!({ "id": { "S": "old" }, "name": { "S": "Old" }, "region": { "S": "eu-west-1" }, "tableName": { "S": table } });
    call("PutItem", json!({ "TableName": service.registry, "Item": item }));
    service.register(&table).expect_error(409, "TARGET_EXISTS", "");
    for (format, status) in [("1", 200), ("2", 500)] {
        item["format"] = json!({ "N": format });
        call("PutItem", json!({ "TableName": service.registry, "Item": item }));
        service.get("/targets/old/hosts").expect(status);
    }
}
