//! Every error example of every operation is provoked, and must be the whole answer.

use super::request::{Request, members};
use crate::support::{Client, NOW, Process, Raw, Service, binary, eventually, resolve};
use serde_json::{Value, json};
use std::net::TcpListener;

const ADMIN: (&str, &str) = ("authorization", "Bearer admin");
const JSON: (&str, &str) = ("content-type", "application/json");

struct Servers {
    usual: Service,
    without_storage: Process,
    /// It takes no connection.
    crowded: Service,
    impatient: Service,
    /// It has never held a control.
    new: Service,
    /// Its ledger is shorter than a day.
    forgetful: Service,
    /// The contract's example of `PUT /controls`.
    controls: String,
}

#[test]
fn every_error_example_is_what_its_operation_answers() {
    let requests: Vec<Request> =
        Request::by_operation().into_iter().map(|mut each| each.remove(0)).collect();
    let (servers, mut faults) = (Servers::start(&requests), Vec::new());
    // All are begun at once, so that their timeouts pass together.
    let stall = |request: &Request| Raw::send(&servers.impatient, &request_line(request));
    let stalled: Vec<Raw> = requests.iter().map(stall).collect();
    for (request, stalled) in requests.iter().zip(stalled) {
        let (id, timed_out) = (&request.operation["operationId"], parse(&stalled.rest()));
        let failures = members(&request.operation["responses"]);
        for (status, response) in failures.filter(|(status, _)| !status.starts_with('2')) {
            let examples = &resolve(response)["content"]["application/json"]["examples"];
            // Swagger UI would make one up from the schema.
            assert!(examples.is_object(), "{id} has no example of {status}");
            for (name, example) in members(examples) {
                let expected = (status.parse().unwrap_or(408), example["value"].clone());
                let answer = match name {
                    "slowHeaders" => timed_out.clone(),
                    _ => servers.provoke(name, request.clone(), &expected.1),
                };
                if answer != expected {
                    faults.push(format!("{id} {status} {name}: got {} {}", answer.0, answer.1));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

impl Servers {
    fn start(requests: &[Request]) -> Self {
        let tokens = ["--read-token", "read", "--write-token", "write", "--admin-token", "admin"];
        // Only a JWT can be genuine and grant no role. This token stands in for one.
        let usual = Service::adjusted(
            NOW,
            &[&tokens[..], &["--operator-token", "operator", "--correction-period", "400d"]]
                .concat(),
            |settings| {
                settings.policy.access.tokens.push(contract::Token::unnamed("none", "none"));
            },
        );
        let crowded =
            Service::adjusted(NOW, &[], |settings| settings.policy.limits.max_connections = 0);
        let controls =
            requests.iter().find(|request| request.operation["operationId"] == "replaceControls");
        Self {
            usual,
            without_storage: without_storage(),
            crowded,
            impatient: Service::with(&["--client-timeout", "100ms"]),
            new: Service::start(),
            forgetful: Service::with(&["--correction-period", "1h"]),
            controls: controls.unwrap().body.clone(),
        }
    }

    /// Spoils a request that would succeed, in the way that the example's name says.
    fn provoke(&self, name: &str, request: Request, example: &Value) -> (u16, Value) {
        let (operation, anonymous) = (request.operation, request.clone());
        let request = request.with_header(ADMIN.0, ADMIN.1);
        let field = example["error"]["details"][0]["path"].as_str().unwrap_or_default();
        let mut client: &Client = &self.usual;
        self.prepare("DELETE", "/transactions?reset=true", "");
        self.prepare("DELETE", "/keys/card:81/block", "");
        self.prepare("PUT", "/controls", &self.controls);
        let spoilt = match name {
            "tooManyConnections" => {
                return parse(&Raw::send(&self.crowded, &(request_line(&request) + "\r\n")).rest());
            }
            "storageDown" => {
                client = &self.without_storage.client;
                anonymous
            }
            "newStorage" => {
                client = &self.new;
                anonymous
            }
            "otherWindow" => {
                client = &self.forgetful;
                client.put("/controls?reset=true", &self.controls).expect(200);
                self.forgetful.clock.advance(3_600_001);
                anonymous.with_field(field, "24h")
            }
            "controlsExist" => request,
            "nothingStored" => {
                self.prepare("DELETE", "/keys/card:81/overrides/daily-spend", "");
                request
            }
            "existsAlready" => {
                request.send(client);
                request.with_header("if-none-match", "*")
            }
            "reusedKey" => {
                self.prepare("POST", "/transactions", r#"{"id":"pay_2","amount":10}"#);
                let request = request.with_header("idempotency-key", "k");
                let first = another_change(request.clone()).send(client);
                assert!(first.status < 300, "{}: {}", request.target, first.text);
                request
            }
            "noToken" => anonymous,
            "unknownToken" => request.with_header(ADMIN.0, "Bearer wrong"),
            "weakToken" => match operation["security"][0]["bearer"][0].as_str().unwrap() {
                "admin" => request.with_header(ADMIN.0, "Bearer operator"),
                "operator" => request.with_header(ADMIN.0, "Bearer write"),
                "write" => request.with_header(ADMIN.0, "Bearer read"),
                _ => request.with_header(ADMIN.0, "Bearer none"),
            },
            "tooLarge" => {
                let limit = operation["requestBody"]["x-max-bytes"].as_u64();
                let limit = limit.or(operation["x-ignored-body"]["maxBytes"].as_u64()).unwrap();
                request.with_body(" ".repeat(limit as usize + 1))
            }
            "wrongMediaType" => request.with_header(JSON.0, "text/plain"),
            "brotli" => request.with_header("content-encoding", "br").with_body("{}"),
            "staleETag" => request.with_header("if-match", "\"0\""),
            "notJson" => request.with_body("{"),
            "unknownParameter" => request.with_query("page=2"),
            "narrowed" => request.with_query("currency=EUR"),
            "zeroLimit" => request.with_query("limit=0"),
            "windowInWords" => request.with_query("window=soon"),
            "longWindow" => request.with_query("window=24h"),
            "missingField" => request.with_field(field, Value::Null),
            "notRange" => request.with_field(field, json!(["mcc:3000-3999"])),
            "longLimitWindow" => request.with_field(field, "24h"),
            "unknownMode" => request.with_field(field, "on"),
            "pastEnd" => request.with_field(field, "2020-01-06T05:00:00Z"),
            "timestampInSeconds" if operation["operationId"] == "decide" => {
                request.with_field("/force", true).with_field(field, NOW / 1_000)
            }
            "timestampInSeconds" => request.with_field(field, NOW / 1_000),
            "unknownId" => request.with_field(field, "never_sent"),
            "unknownControl" => {
                let name = request
                    .target
                    .split('/')
                    .find(|part| self.controls.contains(&format!(r#""name":"{part}""#)));
                Request { target: request.target.replace(name.unwrap(), "daily-spent"), ..request }
            }
            "unknownControlFilter" => request.with_query("control=daily-spent"),
            "blockedKey" => {
                self.prepare("PUT", "/keys/card:81/block", "{}");
                request
            }
            "reusedId" => {
                let first = request.with_field(field, "pay_9");
                first.send(client);
                first.with_field(&field.replace("/id", "/amount"), 1)
            }
            "deniedId" => {
                let payment =
                    json!({ "id": "pay_1", "amount": 700, "currency": "USD", "keys": ["card:81"] });
                self.prepare("POST", "/decisions", &payment.to_string());
                request.with_field("/id", "pay_1")
            }
            "voidedId" => {
                self.prepare("POST", "/transactions", r#"{"id":"pay_1","amount":10}"#);
                self.prepare("POST", "/transactions/void", r#"{"id":"pay_1"}"#);
                request.with_field("/id", "pay_1")
            }
            "voidedDecision" => {
                request.send(client).expect(200);
                self.prepare("POST", "/transactions/void", r#"{"id":"auth_1"}"#);
                request
            }
            _ => panic!("nothing here provokes the example {name}"),
        };
        let answer = spoilt.send(client);
        (answer.status, serde_json::from_str(&answer.text).unwrap_or_default())
    }

    fn prepare(&self, method: &str, target: &str, body: &str) {
        let answer = self.usual.send(method, target, &[ADMIN, JSON], body.as_bytes());
        assert!(answer.status < 300, "{method} {target}: {}", answer.text);
    }
}

/// The same operation, on another payment, key or control.
fn another_change(request: Request) -> Request {
    let other = |text: &str| {
        let text = text.replace("pay_1", "pay_2").replace("card:81", "card:82");
        text.replace("electronics-cap", "cards-per-device")
    };
    let (target, body) = (other(&request.target), other(&request.body));
    match request.operation["operationId"].as_str() {
        Some("replaceControls" | "addOverrides") => request.with_field("/0/maxSum", 1),
        Some("captureTransaction") => request.with_field("/id", "pay_2"),
        Some("putControl") => request.with_field("/maxSum", 1),
        _ => Request { target, body, ..request },
    }
}

/// The binary, on a Valkey that hangs up on every connection.
fn without_storage() -> Process {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("redis://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(binary(directory.path()).args(["--storage", &url]));
    eventually("it has tried", || process.client.get("/ready").text.contains("cannot be reached"));
    process
}

fn request_line(request: &Request) -> String {
    format!("{} {} HTTP/1.1\r\n", request.method, request.target)
}

/// The status and the body of a whole response.
fn parse(response: &str) -> (u16, Value) {
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
}
