//! An HTTP client whose every answer is checked against the contract.

use super::conformance::assert_conforms;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use ureq::Agent;
use ureq::http::{HeaderMap, Request};

const JSON: (&str, &str) = ("content-type", "application/json");

#[derive(Clone)]
pub struct Client {
    pub url: String,
    agent: Arc<Mutex<Agent>>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// The body of a download, which has no text.
    pub file: Vec<u8>,
}

fn new_agent() -> Agent {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .timeout_global(Some(Duration::from_secs(60)));
    config.build().into()
}

impl Client {
    pub fn new(url: String) -> Self {
        Self { url, agent: Arc::new(Mutex::new(new_agent())) }
    }

    pub fn try_send(
        &self,
        method: &str,
        target: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Answer, ureq::Error> {
        let request = Request::builder().method(method).uri(format!("{}{target}", self.url));
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (agent, has_body) = (self.agent.lock().unwrap().clone(), !body.is_empty());
        let (head, mut body) = agent.run(request.body(body).unwrap())?.into_parts();
        // A refusal can come before the body has arrived. hyper then closes the connection, so it must not be reused.
        if has_body && !head.status.is_success() {
            *self.agent.lock().unwrap() = new_agent();
        }
        let mut answer = Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            text: String::new(),
            file: Vec::new(),
        };
        if answer.header("content-type") == "text/event-stream" {
            // It has no end, so its first event stands for it.
            BufReader::new(body.as_reader()).read_line(&mut answer.text)?;
        } else if answer.header("content-type") == "application/octet-stream" {
            answer.file = body.with_config().read_to_vec()?;
        } else {
            answer.text = body.read_to_string()?;
        }
        assert_conforms(method, target, &answer);
        Ok(answer)
    }

    pub fn send(
        &self,
        method: &str,
        target: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Answer {
        self.try_send(method, target, headers, body).unwrap()
    }

    pub fn get(&self, target: &str) -> Answer {
        self.send("GET", target, &[], b"")
    }

    /// The JSON of a `GET` that succeeds.
    #[track_caller]
    pub fn read(&self, target: &str) -> Value {
        self.get(target).expect(200).json()
    }

    pub fn post(&self, target: &str, body: impl ToString) -> Answer {
        self.send("POST", target, &[JSON], body.to_string().as_bytes())
    }

    pub fn put(&self, target: &str, body: impl ToString) -> Answer {
        self.send("PUT", target, &[JSON], body.to_string().as_bytes())
    }

    /// The decision, whether allowed or denied.
    #[track_caller]
    pub fn decide(&self, body: impl ToString) -> Value {
        self.post("/decisions", body).expect(200).json()
    }

    /// Posts one transaction.
    pub fn record(&self, body: impl ToString) -> Answer {
        self.post("/transactions", body)
    }

    pub fn void(&self, id: &str) -> Answer {
        self.post("/transactions/void", json!({ "id": id }))
    }

    pub fn capture(&self, id: &str, amount: &str) -> Answer {
        self.post("/transactions/capture", json!({ "id": id, "amount": amount }))
    }

    pub fn delete(&self, target: &str) -> Answer {
        self.send("DELETE", target, &[], b"")
    }

    /// Posts each amount, as it is spelled, and expects it to count.
    #[track_caller]
    pub fn record_amounts(&self, amounts: &[&str]) {
        for amount in amounts {
            self.record(format!(r#"{{"amount":{amount}}}"#)).expect(201);
        }
    }

    /// The text of `GET /statistics`, with this query.
    #[track_caller]
    pub fn statistics(&self, query: &str) -> String {
        self.get(&format!("/statistics?{query}")).expect(200).text
    }

    /// The value of a metric that has no labels.
    #[track_caller]
    pub fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics").expect(200).text;
        text.lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
            .expect(name)
    }

    /// Every page of `GET /transactions`, with this query.
    #[track_caller]
    pub fn payments(&self, query: &str) -> Vec<Value> {
        let (mut all, mut target) = (Vec::new(), format!("/transactions?{query}"));
        loop {
            let page = self.read(&target);
            all.extend(page["transactions"].as_array().unwrap().iter().cloned());
            let Some(next) = page["next"].as_str() else { return all };
            target = format!("/transactions?before={next}&{query}");
        }
    }

    /// Every page of `GET /events`, with this query.
    #[track_caller]
    pub fn events(&self, query: &str) -> Vec<Value> {
        let (mut all, mut page) = (Vec::new(), self.read(&format!("/events?{query}")));
        loop {
            all.extend(page["events"].as_array().unwrap().iter().cloned());
            if page["more"] == false {
                return all;
            }
            page = self.read(&format!("/events?after={}&{query}", page["next"].as_str().unwrap()));
        }
    }

    #[track_caller]
    pub fn count(&self, query: &str) -> u64 {
        self.get(&format!("/statistics?{query}")).expect(200).json()["count"].as_u64().unwrap()
    }
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn expect_error(self, status: u16, code: &str) -> Self {
        let answer = self.expect(status);
        assert_eq!(answer.json()["error"]["code"], code, "{}", answer.text);
        answer
    }

    /// Expects a 400 `VALIDATION_ERROR` whose first detail has this path.
    #[track_caller]
    pub fn expect_invalid(self, path: &str) -> Self {
        self.expect_error(400, "VALIDATION_ERROR").at(path)
    }

    #[track_caller]
    pub fn at(self, path: &str) -> Self {
        assert_eq!(self.json()["error"]["details"][0]["path"], path, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn saying(self, words: &str) -> Self {
        assert!(
            self.json()["error"]["message"].as_str().unwrap().contains(words),
            "{words:?} not in {}",
            self.text
        );
        self
    }
}
