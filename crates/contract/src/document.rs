//! Walks the OpenAPI document to find what each operation takes.

use crate::access::{Authenticator, Guard, Protection};
use crate::error::pointer;
use crate::events::Streams;
use crate::metrics::HttpMetrics;
use crate::request::{
    BodyRules, IgnoredBody, Intake, MediaTypes, ParameterRules, RawBodyRules, Schema, ShapeLimit,
};
use crate::{Operation, Policy};
use axum::http::HeaderName;
use prometheus::Registry;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::sync::Arc;

/// A self-contained OpenAPI document.
///
/// This crate and the stubs' templates read these extensions:
///
/// | Extension | On | Meaning |
/// | --- | --- | --- |
/// | `x-variant` | A 2xx response | Its name in the generated enum |
/// | `x-events` | A 2xx response | It streams server-sent events of this schema |
/// | `x-download` | A 2xx response | It streams a file |
/// | `x-csv` | A 2xx response | Its text is CSV |
/// | `x-error-codes` | A failure response | Every code that it can carry, which the tests enforce |
/// | `x-request` | An object schema | It is read from requests, and never written |
/// | `x-stored` | An object schema | It is written to responses, and read from storage |
/// | `x-hint` | A schema | The message when it refuses a value: what to send instead |
/// | `x-or-hint` | A `oneOf` schema | Its other forms, to follow the message of the one that refuses a value |
/// | `x-may-grow` | An enum | The Python client accepts a value that it does not know |
/// | `x-exact` | A number schema | The Rust type judges values too close to an exclusive bound for a float |
/// | `x-model` | A parameter | Its type, where the generator would use a plain string |
/// | `x-max-bytes` | A request body | Its size limit |
/// | `x-raw-body` | An operation | The handler gets the body as bytes, with its media type and charset |
/// | `x-ignored-body` | An operation without a body | A body that holds anything, or an unknown parameter, gets 400 with the message `refusal`. With `refusesEmptyList`, so does `[]`. |
/// | `x-remote` | An operation | Protected mode lets remote callers use it, with the parameters in `query`. If it has a body, it needs `x-caller`, and the handler must judge that body. |
/// | `x-caller` | An operation | The handler gets the `Caller`, which names the actor |
/// | `x-head` | A `GET` operation | The handler learns whether the request is a `HEAD` |
/// | `x-binding-headers` | The document | A write that does not declare one of these headers refuses it, and never ignores it. |
/// | `x-one-pass` | An operation | Its body gets a generated decoder, whose scalar types need `FromStr`. A keyword that `xtask/src/decoders` does not know leaves every body to the validator, and fails the `one_pass` tests. |
/// | `x-charged` | An operation | The handler holds the body's share of the memory budget until the write ends |
/// | `x-large-answer` | An operation | Its answer may be about 1 MB, and holds a share of that budget until it has been sent |
/// | `x-waits` | An operation | In place of `x-large-answer`. The handler gets a `Waiter`, to wait without that share, and no longer than the server runs. |
pub struct Contract {
    json: Value,
    pub(crate) policy: Policy,
    authenticator: Option<Arc<Authenticator>>,
    intake: Arc<Intake>,
    pub(crate) streams: Arc<Streams>,
    pub(crate) metrics: HttpMetrics,
}

/// The document is not one that requests can be validated against.
#[derive(Debug, thiserror::Error)]
#[error("the contract is unusable: {0}")]
pub struct ContractError(pub(crate) String);

impl From<serde_json::Error> for ContractError {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

impl Contract {
    /// Reads a bundled document in JSON, to be served under `policy`. Its requests are counted in `registry`.
    /// With an issuer in the policy, this needs a Tokio runtime.
    pub fn parse(
        document: &str,
        policy: Policy,
        registry: &Registry,
    ) -> Result<Self, ContractError> {
        Ok(Self {
            json: serde_json::from_str(document)?,
            authenticator: Authenticator::new(&policy.access),
            intake: Arc::new(Intake::new(&policy.limits)),
            streams: Streams::new(&policy.limits),
            metrics: HttpMetrics::register(registry)
                .map_err(|error| ContractError(error.to_string()))?,
            policy,
        })
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &String> {
        members(&self.json["paths"]).map(|(path, _)| path)
    }

    /// Compiles the validators of the operation with this `operationId`.
    pub fn operation(&self, id: &str) -> Result<Operation, ContractError> {
        let (method, json) = members(&self.json["paths"])
            .flat_map(|(_, item)| members(item))
            .find(|(_, operation)| operation["operationId"] == id)
            .ok_or_else(|| ContractError(format!("it has no operation {id}")))?;
        let (body, raw_body) = match json.get("requestBody") {
            Some(body) if body.get("$ref").is_some() => {
                return Err(ContractError(format!(
                    "the request body of {id} must be written in place"
                )));
            }
            Some(body) if json["x-raw-body"] == true => (None, Some(raw_body_rules(body)?)),
            Some(body) => (Some(self.body_rules(body)?.into()), None),
            None => (None, None),
        };
        let role = self.role(json);
        let query = self.parameter_rules(self.parameters(json, "query"))?;
        let if_any = |place| {
            let declared = self.parameters(json, place);
            (!declared.is_empty()).then(|| self.parameter_rules(declared)).transpose()
        };
        Ok(Operation {
            guard: self.guard(id, role)?,
            protection: self.protection(json, role, &query),
            query,
            path: if_any("path")?,
            lists_bad_request: self.resolve(&json["responses"]["400"])["x-error-codes"]
                .as_array()
                .is_some_and(|codes| codes.contains(&json!("BAD_REQUEST"))),
            headers: if_any("header")?,
            unhonoured_headers: self.unhonoured_headers(method, json)?,
            cookies: if_any("cookie")?,
            body,
            raw_body,
            ignored_body: json.get("x-ignored-body").map(IgnoredBody::deserialize).transpose()?,
            has_large_answer: json["x-large-answer"] == true,
            intake: self.intake.clone(),
            metrics: self.metrics.of_operation(id),
            streams: self.streams.clone(),
        })
    }

    /// The role that an operation needs, which is empty if it names none. Only `security: []` makes an operation
    /// public, and gives `None`. The empty requirement `{}` just says that a server may have no credentials.
    fn role<'a>(&'a self, operation: &'a Value) -> Option<&'a str> {
        let security = operation.get("security").unwrap_or(&self.json["security"]);
        let schemes = security.as_array().into_iter().flatten().flat_map(members);
        let role = schemes.filter_map(|(_, roles)| roles[0].as_str()).next();
        (*security != json!([])).then(|| role.unwrap_or_default())
    }

    fn guard(&self, id: &str, role: Option<&str>) -> Result<Option<Guard>, ContractError> {
        let Some((authenticator, role)) = self.authenticator.as_ref().zip(role) else {
            return Ok(None);
        };
        authenticator
            .guard(role)
            .map(Some)
            .ok_or_else(|| ContractError(format!("the security of {id} names no known role")))
    }

    /// What `x-remote` does not list is closed, so that a new operation or parameter is closed until someone opens it.
    fn protection(
        &self,
        operation: &Value,
        role: Option<&str>,
        query: &ParameterRules,
    ) -> Option<Protection> {
        let role = role.filter(|_| self.policy.access.is_protected())?;
        let local_parameters = operation["x-remote"]["query"].as_array().map(|open| {
            query.names.iter().filter(|name| !open.contains(&json!(name))).cloned().collect()
        });
        Some(Protection::new(&self.policy, role, local_parameters))
    }

    /// A read changes nothing, so it may ignore them.
    fn unhonoured_headers(
        &self,
        method: &str,
        operation: &Value,
    ) -> Result<Vec<(HeaderName, String)>, ContractError> {
        let declared = self.parameters(operation, "header");
        let binding = self.json["x-binding-headers"].as_array().filter(|_| method != "get");
        let names = binding.into_iter().flatten().filter_map(Value::as_str);
        names
            .filter(|name| declared.iter().all(|(own, _)| !own.eq_ignore_ascii_case(name)))
            .map(|name| {
                let header =
                    name.parse().map_err(|_| ContractError(format!("{name} is no header")))?;
                Ok((header, pointer("", name)))
            })
            .collect()
    }

    /// Each with its name.
    fn parameters<'a>(&'a self, operation: &'a Value, place: &str) -> Vec<(&'a str, &'a Value)> {
        let all = operation["parameters"].as_array().into_iter().flatten();
        all.map(|parameter| self.resolve(parameter))
            .filter(|parameter| parameter["in"] == place)
            .map(|parameter| (parameter["name"].as_str().unwrap_or_default(), parameter))
            .collect()
    }

    /// The parameters become the fields of one object schema, so that they are checked just as a body is.
    fn parameter_rules(
        &self,
        declared: Vec<(&str, &Value)>,
    ) -> Result<ParameterRules, ContractError> {
        let (mut properties, mut types, mut required) = (Map::new(), Map::new(), Vec::new());
        for (name, parameter) in declared {
            if parameter["required"] == true {
                required.push(name);
            }
            types.insert(name.to_owned(), self.resolve(&parameter["schema"])["type"].clone());
            properties.insert(name.to_owned(), parameter["schema"].clone());
        }
        let schema = json!({ "properties": properties, "required": required, "additionalProperties": false });
        Ok(ParameterRules {
            schema: Schema::compile(&schema, &self.json)?,
            names: properties.keys().cloned().collect(),
            types,
            may_be_empty: required.is_empty(),
        })
    }

    fn body_rules(&self, body: &Value) -> Result<BodyRules, ContractError> {
        // Every media type with the schema of application/x-ndjson is another name for it.
        let lines = &body["content"]["application/x-ndjson"];
        let line_subtypes = media_types(body)
            .filter(|name| lines.is_object() && body["content"][name]["schema"] == lines["schema"])
            .filter_map(|name| name.strip_prefix("application/"))
            .filter(|subtype| *subtype != "json");
        let schema = &body["content"]["application/json"]["schema"];
        Ok(BodyRules {
            schema: Schema::compile(schema, &self.json)?,
            max_shape: ShapeLimit::of(schema, &self.json),
            media_types: MediaTypes {
                line_subtypes: line_subtypes.map(str::to_owned).collect(),
                yaml: media_types(body).filter(|name| name.ends_with("yaml")).cloned().collect(),
            },
            is_optional: body["required"] == false,
            max_bytes: max_bytes(body)?,
        })
    }

    fn resolve<'a>(&'a self, value: &'a Value) -> &'a Value {
        value["$ref"]
            .as_str()
            .and_then(|target| self.json.pointer(target.strip_prefix('#')?))
            .unwrap_or(value)
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn media_types(body: &Value) -> impl Iterator<Item = &String> {
    members(&body["content"]).map(|(name, _)| name)
}

fn raw_body_rules(body: &Value) -> Result<RawBodyRules, ContractError> {
    Ok(RawBodyRules {
        media_types: media_types(body).cloned().collect(),
        max_bytes: max_bytes(body)?,
    })
}

fn max_bytes(body: &Value) -> Result<usize, ContractError> {
    let limit = body["x-max-bytes"].as_u64();
    Ok(limit.ok_or_else(|| ContractError("a request body lacks x-max-bytes".into()))? as usize)
}
