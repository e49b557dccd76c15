//! The served contract, its examples, and Swagger UI.

use crate::support::{DOCUMENT, Service, resolve};
use serde_json::Value;

#[test]
fn the_served_contract_is_self_contained() {
    let text = Service::start().get("/openapi.json").expect(200).text;
    assert_eq!(text, stats_api::DOCUMENT);
    assert_eq!(text.matches(r#""$ref": ""#).count(), text.matches(r##""$ref": "#/"##).count());
}

#[test]
fn swagger_ui_is_served_from_the_binary() {
    let service = Service::start();
    assert!(service.get("/docs").expect(200).text.contains("swagger-ui-bundle.js"));
    assert!(service.get("/docs/swagger-ui-bundle.js").expect(200).text.len() > 100_000);
    assert!(
        service.get("/docs/swagger-initializer.js").expect(200).text.contains("../openapi.json")
    );
}

#[test]
fn every_operation_succeeds_with_each_of_its_examples() {
    let service = Service::start();
    for (path, item) in DOCUMENT["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let method = method.to_uppercase();
            let Some(content) = operation["requestBody"]["content"].as_object() else {
                assert!(service.send(&method, path, &[], b"").status < 300, "{method} {path}");
                continue;
            };
            for (media_type, media) in content {
                for (name, example) in media["examples"].as_object().expect("a body needs examples")
                {
                    let body = text(&resolve(example)["value"]);
                    let answer = service.send(
                        &method,
                        path,
                        &[("content-type", media_type)],
                        body.as_bytes(),
                    );
                    assert!(
                        answer.status < 300,
                        "{method} {path}, example {name}: {}",
                        answer.text
                    );
                }
            }
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
