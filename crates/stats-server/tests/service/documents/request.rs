//! The requests that the contract's examples add up to.

use super::text;
use crate::support::{Answer, Client, DOCUMENT, resolve};
use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    pub operation: &'static Value,
    /// The name of the body's example, if there is a body.
    pub example: &'static str,
    pub method: String,
    pub target: String,
    pub headers: Vec<(&'static str, &'static str)>,
    pub body: String,
}

pub fn members(object: &'static Value) -> impl Iterator<Item = (&'static str, &'static Value)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

impl Request {
    /// For each operation, one with each of its examples in each media type. They are in Swagger UI's order: by tag,
    /// then as written.
    pub fn by_operation() -> Vec<Vec<Self>> {
        let mut operations: Vec<_> = members(&DOCUMENT["paths"])
            .flat_map(|(path, item)| {
                members(item).map(move |(method, operation)| (path, method, operation))
            })
            .collect();
        operations.sort_by_cached_key(|(_, _, operation)| {
            let mut tags = DOCUMENT["tags"].as_array().unwrap().iter();
            let tag = tags.position(|tag| tag["name"] == operation["tags"][0]).unwrap();
            (tag, position(&format!(r#""operationId": {}"#, operation["operationId"])))
        });
        operations.into_iter().map(|(path, method, json)| Self::each(path, method, json)).collect()
    }

    fn each(path: &str, method: &str, operation: &'static Value) -> Vec<Self> {
        let target = parameters(operation, "path").fold(path.to_owned(), |path, parameter| {
            let name = text(&parameter["name"]);
            path.replace(&format!("{{{name}}}"), parameter["example"].as_str().unwrap())
        });
        let bare = Self {
            operation,
            example: "",
            method: method.to_uppercase(),
            target,
            headers: Vec::new(),
            body: String::new(),
        };
        let mut requests = Vec::new();
        for (media_type, media) in members(&operation["requestBody"]["content"]) {
            assert!(media["examples"].is_object(), "{method} {path} has no {media_type} example");
            requests.extend(members(&media["examples"]).map(|(example, json)| Self {
                example,
                headers: vec![("content-type", media_type)],
                body: text(&json["value"]),
                ..bare.clone()
            }));
        }
        // JSON comes first on the page.
        requests.sort_by_key(|request| request.headers != [("content-type", "application/json")]);
        if requests.is_empty() { vec![bare] } else { requests }
    }

    pub fn with_query(self, query: &str) -> Self {
        Self { target: format!("{}?{query}", self.target), ..self }
    }

    /// With the example of each optional query parameter's schema, or of its items.
    pub fn with_every_parameter(self) -> Self {
        let pairs = parameters(self.operation, "query").map(|parameter| {
            let schema = resolve(&parameter["schema"]);
            let example = &schema.get("items").map_or(schema, resolve)["examples"][0];
            format!("{}={}", text(&parameter["name"]), text(example))
        });
        self.with_query(&pairs.collect::<Vec<_>>().join("&"))
    }

    pub fn with_header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.retain(|(other, _)| *other != name);
        self.headers.push((name, value));
        self
    }

    pub fn with_body(self, body: impl ToString) -> Self {
        Self { body: body.to_string(), ..self }
    }

    /// Sets the field at a JSON Pointer, or with null removes it.
    pub fn with_field(self, pointer: &str, value: impl Into<Value>) -> Self {
        let mut body: Value = serde_json::from_str(&self.body).unwrap();
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        let fields = body.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        match value.into() {
            Value::Null => fields.remove(name),
            value => fields.insert(name.into(), value),
        };
        self.with_body(body)
    }

    pub fn send(&self, client: &Client) -> Answer {
        client.send(&self.method, &self.target, &self.headers, self.body.as_bytes())
    }
}

fn parameters(operation: &'static Value, place: &str) -> impl Iterator<Item = &'static Value> {
    let all = operation["parameters"].as_array().into_iter().flatten().map(resolve);
    all.filter(move |parameter| parameter["in"] == place)
}

/// A parsed document has its names sorted, so their order comes from the text.
fn position(words: &str) -> usize {
    stats_api::DOCUMENT.find(words).unwrap()
}
