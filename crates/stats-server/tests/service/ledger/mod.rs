//! The ledger of payments.

#[cfg(unix)]
pub mod archive;
mod listing;
mod periods;

use serde_json::{Value, json};

/// Its window slides, so that no midnight falls into a test on the real clock.
pub fn spend() -> Value {
    json!([{ "name": "spend", "per": "card", "window": "24h", "maxSum": 1e12 }])
}

/// Its amount is its number, and it is on one of seven cards.
pub fn payment(number: u64) -> Value {
    json!({ "id": format!("pay_{number}"), "amount": number, "keys": [format!("card:{}", number % 7), format!("ip:{number}.1")] })
}

pub fn batch(numbers: std::ops::Range<u64>) -> Value {
    numbers.map(payment).collect()
}

fn each(payments: &[Value], field: &str) -> Value {
    payments.iter().map(|payment| payment[field].clone()).collect()
}
