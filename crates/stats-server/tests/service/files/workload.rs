//! Seeded traffic of every sort, so close to its limits that any event out of place changes a decision.

use crate::support::{NOW, Service};
use fastrand::Rng;
use serde_json::{Value, json};

pub const CONTROLS: &str = r#"[
  {"name": "hourly", "per": "card", "window": "1h", "currency": "USD", "maxSum": 700, "maxAmount": 260, "inheritFrom": ["team"]},
  {"name": "daily", "per": "card", "window": {"calendar": "day"}, "currency": "USD", "maxSum": 2500, "maxCount": 40},
  {"name": "tries", "per": "ip", "window": "20m", "currency": "USD", "maxCount": 9, "maxSum": 1000, "counts": "attempts"},
  {"name": "cards", "per": "ip", "window": "5m", "maxDistinct": {"of": "card", "max": 3}},
  {"name": "contactless", "per": "card", "window": {"calendar": "lifetime"}, "maxCount": 7, "resetWhen": ["auth:pin"]},
  {"name": "watch", "currency": "USD", "maxAmount": 150, "mode": "shadow"}
]"#;

pub struct Workload {
    rng: Rng,
    now: i64,
    /// The decisions and increments so far, as they were sent.
    sent: Vec<Value>,
    /// Each is reset once at most.
    unreset: Vec<&'static str>,
    /// The answers to new decisions that were not forced.
    pub allowed: u64,
    pub denied: u64,
}

impl Workload {
    /// Defines [`CONTROLS`], with overrides and a block.
    pub fn start(service: &Service, seed: u64) -> Self {
        service.put("/controls", CONTROLS).expect(200);
        let until = NOW + 1_000 * 3_600_000;
        let hourly = json!([
            { "key": "card:1", "maxSum": 400, "denyAny": ["ip:3"] },
            { "key": "card:1", "maxAmount": 120, "until": until },
            { "key": "team:1", "maxSum": 900 },
        ]);
        for (control, overrides) in [
            ("hourly", hourly),
            ("daily", json!([{ "key": "card:2", "timeZone": "Asia/Tokyo", "maxSum": 1500 }])),
            ("cards", json!([{ "key": "ip:0", "maxDistinct": { "max": 2 } }])),
        ] {
            let answer = service.post(&format!("/controls/{control}/overrides"), overrides);
            assert!(answer.status < 300, "{answer:?}");
        }
        assert!(service.put("/keys/mcc:0/block", json!({ "until": until })).status < 300);
        let unreset = vec!["card:0", "card:2", "card:3", "ip:1", "ip:2"];
        Self {
            rng: Rng::with_seed(seed),
            now: NOW,
            sent: Vec::new(),
            unreset,
            allowed: 0,
            denied: 0,
        }
    }

    pub fn run(&mut self, service: &Service, steps: usize) {
        for _ in 0..steps {
            // Most steps share their millisecond with others.
            if self.rng.u8(..5) == 0 {
                let pause = self.rng.i64(1..600_000);
                service.clock.advance(pause);
                self.now += pause;
            }
            self.step(service);
        }
    }

    fn step(&mut self, service: &Service) {
        let (id, amount) = (format!("p{}", self.sent.len()), self.rng.i32(1..200));
        let (earlier, event) = (self.earlier(), format!("e{}", self.rng.u32(..)));
        let target = &earlier["id"];
        let (path, body) = match self.rng.u8(..100) {
            0..42 => {
                let mut body = self.payment(id, amount);
                self.decide(service, &mut body);
                return self.sent.push(body);
            }
            42..52 => {
                let mut body = json!({ "id": id, "amount": amount, "increments": target });
                self.decide(service, &mut body);
                return self.sent.push(body);
            }
            52..57 => {
                let mut body = self.payment(id, amount);
                body["timestamp"] = (self.now - self.rng.i64(0..7_200_000)).into();
                self.sent.push(body.clone());
                ("/transactions", body)
            }
            57..59 => {
                let transaction = self.payment(format!("check-{event}"), amount);
                let limits = json!([{ "maxCount": self.rng.u8(..3) }]);
                let check =
                    json!({ "transaction": transaction, "limits": limits, "recordDenied": true });
                ("/transactions/check", check)
            }
            59..66 => {
                let mut body = earlier.clone();
                body["force"] = true.into();
                body.as_object_mut().unwrap().remove("allowPartial");
                ("/decisions", body)
            }
            66..76 => ("/transactions/void", json!({ "id": target })),
            76..82 => ("/transactions/capture", json!({ "id": target, "amount": amount })),
            82..89 => {
                // Some come before their payment.
                let target = if self.rng.u8(..5) == 0 { &json!(id) } else { target };
                let body = json!({ "id": target, "eventId": event, "amount": amount, "final": self.rng.bool() });
                ("/transactions/capture", body)
            }
            89..94 => (
                "/transactions/void",
                json!({ "id": target, "eventId": event, "amount": amount / 2 }),
            ),
            94..96 => ("/transactions/void", json!({ "id": target, "eventId": event })),
            96..99 => {
                let parent = earlier.get("increments").unwrap_or(target);
                (
                    "/transactions/void",
                    json!({ "id": parent, "eventId": event, "increment": target }),
                )
            }
            _ => {
                let key = self.unreset.pop();
                return key.into_iter().for_each(|key| {
                    service.delete(&format!("/keys/{key}/counters")).expect(204);
                });
            }
        };
        // Many are refused, such as the void of a denied payment.
        let answer = service.post(path, body);
        assert!(answer.status < 500, "{answer:?}");
    }

    fn earlier(&mut self) -> Value {
        let latest = self.sent.iter().rev().nth(self.rng.usize(..8));
        latest.cloned().unwrap_or_else(|| json!({ "id": "none" }))
    }

    fn payment(&mut self, id: String, amount: i32) -> Value {
        let (card, rng) = (self.rng.u8(..5), &mut self.rng);
        let mut keys = vec![
            format!("card:{card}"),
            format!("team:{}", card % 3),
            format!("ip:{}", rng.u8(..4)),
            format!("mcc:{}", rng.u8(..25)),
        ];
        keys.extend((rng.u8(..5) == 0).then(|| "auth:pin".into()));
        let amount = if rng.u8(..30) == 0 { -amount } else { amount };
        json!({ "id": id, "amount": amount, "currency": "USD", "keys": keys })
    }

    fn decide(&mut self, service: &Service, body: &mut Value) {
        if self.rng.bool() {
            body["holdFor"] = format!("{}m", self.rng.u8(1..20)).into();
        }
        match self.rng.u8(..10) {
            0..3 => body["allowPartial"] = true.into(),
            3 => body["force"] = true.into(),
            4 if self.rng.bool() => {
                body["force"] = true.into();
                body["timestamp"] = (self.now - self.rng.i64(0..5_000_000)).into();
            }
            _ => {}
        }
        let answer = service.post("/decisions", &*body);
        assert!(answer.status < 500, "{answer:?}");
        if answer.status == 200 && body["force"].is_null() {
            let is_allowed = answer.json()["allowed"] == true;
            *if is_allowed { &mut self.allowed } else { &mut self.denied } += 1;
        }
    }
}
