//! The request examples work in the order of the page, and give the answers that are shown.

use super::request::Request;
use crate::support::Service;
use serde_json::Value;

fn shown(request: &Request, name: &str) -> Option<&'static Value> {
    let examples =
        &request.operation["responses"]["200"]["content"]["application/json"]["examples"];
    examples.get(name).map(|example| &example["value"])
}

/// It walks the contract, so no operation can be added and left unexercised. A response example that is named like
/// a request example must be its answer.
#[test]
fn every_example_succeeds_in_the_order_of_the_page() {
    let service = Service::start();
    let mut compared = Vec::new();
    for request in Request::by_operation().into_iter().flatten() {
        let id = request.operation["operationId"].as_str().unwrap();
        let name = if id == "listDenials" { "denied" } else { request.example };
        let answer = request.send(&service);
        assert!(answer.status < 300, "{id} with {}: {}", request.body, answer.text);
        if let Some(example) = shown(&request, name) {
            assert_eq!(&answer.json(), example, "{id} {name}");
            compared.push(format!("{id} {name}"));
        }
    }
    for id in ["checkTransaction", "decide", "listDenials"] {
        assert!(compared.contains(&format!("{id} denied")), "{id} shows no denial");
    }
}

#[test]
fn the_examples_of_optional_parameters_succeed_too() {
    let service = Service::start();
    // A filter names it before the page has made it.
    service.put("/controls/daily-spend", r#"{"maxAmount":1e9,"currency":"USD"}"#).expect(201);
    for request in Request::by_operation().into_iter().flatten() {
        if request.operation["operationId"] == "decide" {
            // With `temporary`, the example's block was not lifted.
            service.delete("/keys/card:81/block").expect(204);
        }
        let request = request.with_every_parameter();
        let answer = request.send(&service);
        assert!(answer.status < 300, "{} {}: {}", request.method, request.target, answer.text);
    }
}
