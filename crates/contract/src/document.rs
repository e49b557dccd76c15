//! Walks the OpenAPI document, through utoipa's model, to find what each operation takes.

use crate::Operation;
use crate::body::BodyRules;
use crate::query::QueryRules;
use crate::schema::Schema;
use serde_json::{Map, Value, json};
use utoipa::openapi::path::{self, Parameter, ParameterIn};
use utoipa::openapi::request_body::RequestBody;
use utoipa::openapi::{OpenApi, RefOr, Required};

/// A self-contained OpenAPI document.
///
/// Beyond the standard it reads three extensions:
/// - `x-max-bytes` on a request body is its size limit.
/// - `x-hint` on a schema says what to send instead, and becomes the message when that schema refuses a value.
/// - `x-exact` on a number schema leaves a value that rounds to an exclusive bound for its Rust type to judge.
pub struct Contract {
    model: OpenApi,
    /// Schemas are taken from here, because utoipa's model drops keywords that it does not know.
    json: Value,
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
    /// Reads a bundled document in JSON.
    pub fn parse(document: &str) -> Result<Self, ContractError> {
        let json: Value = serde_json::from_str(document)?;
        Ok(Self {
            model: serde_json::from_value(
                json!({ "openapi": json["openapi"], "info": json["info"], "paths": json["paths"] }),
            )?,
            json,
        })
    }

    /// Compiles the validators of the operation with this `operationId`.
    pub fn operation(&self, id: &str) -> Result<Operation, ContractError> {
        let (operation, json) = self
            .operations()
            .find(|(operation, _)| operation.operation_id.as_deref() == Some(id))
            .ok_or_else(|| ContractError(format!("it has no operation {id}")))?;
        let body = match &operation.request_body {
            Some(RefOr::T(body)) => Some(self.body_rules(body, &json["requestBody"])?),
            Some(RefOr::Ref(_)) => {
                return Err(ContractError(format!(
                    "the request body of {id} must be written in place"
                )));
            }
            None => None,
        };
        Ok(Operation { query: self.query_rules(json)?, body })
    }

    fn operations(&self) -> impl Iterator<Item = (&path::Operation, &Value)> {
        self.model.paths.paths.iter().flat_map(move |(path, item)| {
            [
                ("get", &item.get),
                ("put", &item.put),
                ("post", &item.post),
                ("delete", &item.delete),
                ("patch", &item.patch),
            ]
            .into_iter()
            .filter_map(move |(method, operation)| {
                Some((operation.as_ref()?, &self.json["paths"][path][method]))
            })
        })
    }

    /// The parameters become the fields of one object schema, so that they are checked just as a body is.
    fn query_rules(&self, operation: &Value) -> Result<QueryRules, ContractError> {
        let (mut properties, mut required, mut integers) = (Map::new(), Vec::new(), Vec::new());
        for json in
            operation["parameters"].as_array().into_iter().flatten().map(|json| self.resolve(json))
        {
            let parameter: Parameter = serde_json::from_value(json.clone())?;
            if parameter.parameter_in != ParameterIn::Query {
                continue;
            }
            if parameter.required == Required::True {
                required.push(parameter.name.clone());
            }
            if self.resolve(&json["schema"])["type"] == "integer" {
                integers.push(parameter.name.clone());
            }
            properties.insert(parameter.name, json["schema"].clone());
        }
        let schema = json!({ "properties": properties, "required": required, "additionalProperties": false });
        Ok(QueryRules {
            schema: Schema::compile(&schema, &self.json)?,
            integers,
            may_be_empty: required.is_empty(),
        })
    }

    fn body_rules(&self, body: &RequestBody, json: &Value) -> Result<BodyRules, ContractError> {
        let max_bytes =
            body.extensions.as_ref().and_then(|extensions| extensions.get("x-max-bytes")?.as_u64());
        Ok(BodyRules {
            schema: Schema::compile(&json["content"]["application/json"]["schema"], &self.json)?
                .into(),
            takes_lines: body.content.contains_key("application/x-ndjson"),
            max_bytes: max_bytes
                .ok_or_else(|| ContractError("a request body lacks x-max-bytes".into()))?
                as usize,
        })
    }

    fn resolve<'a>(&'a self, value: &'a Value) -> &'a Value {
        value["$ref"]
            .as_str()
            .and_then(|target| self.json.pointer(target.strip_prefix('#')?))
            .unwrap_or(value)
    }
}
