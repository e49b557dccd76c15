//! A card issuer's month of payments, the same in every run.

use fastrand::Rng;
use std::net::Ipv4Addr;
use window::Millis;

/// The issuer's four controls, as YAML.
pub const CONTROLS: &str = include_str!("../issuer-controls.yaml");

/// That of every payment.
pub const CURRENCY: &str = "USD";

/// The kinds of [`Payment::values`].
pub const KINDS: [&str; 4] = ["card", "ip", "device", "merchant"];

/// The first instant of January 2027 in New York, where the controls' calendar is.
pub const START: Millis = 1_798_779_600_000;

/// Three of these end just before April begins, when the most counters are in use.
const LENGTH: u64 = (30 * 24 - 1) * 3_600_000;
const PAYMENTS_PER_CARD: u64 = 10;
const MERCHANTS: u64 = 50_000;

/// Payments at an even pace. About one in 200 is of a sort that a control denies.
#[derive(Clone, Copy)]
pub struct Month {
    /// Each is used, ten times on average.
    pub cards: u64,
}

/// One attempt to pay.
pub struct Payment {
    /// Unique in the month.
    pub id: String,
    /// Never before that of the payment before it.
    pub time: Millis,
    /// The amount.
    pub cents: u64,
    /// Its card, address, device and merchant.
    pub values: [String; 4],
}

impl Month {
    /// How many there are.
    pub fn payments(self) -> u64 {
        self.cards * PAYMENTS_PER_CARD
    }

    /// It depends on its number alone, so none has to be kept. Later months go on at the same pace.
    pub fn payment(self, number: u64) -> Payment {
        let mut rng = Rng::with_seed(Rng::with_seed(number).u64(..));
        let card = match number % PAYMENTS_PER_CARD {
            0 => number / PAYMENTS_PER_CARD % self.cards,
            _ => rng.u64(..self.cards),
        };
        let is_too_large = number % 500 == 251;
        let cents = if is_too_large { rng.u64(50_001..200_000) } else { rng.u64(100..=10_000) };
        // Now and then, someone tries eight cards in a row.
        let is_thief = (1_001..=1_008).contains(&(number % 2_000));
        let thief = self.cards + number / 2_000;
        let (address, device) =
            if is_thief { (thief, thief) } else { (rng.u64(..self.cards), card) };
        Payment {
            id: format!("pay_{number:012}"),
            time: START + (number * LENGTH / self.payments()) as Millis,
            cents,
            values: [
                card_value(card),
                Ipv4Addr::from_bits((10 << 24) + address as u32).to_string(),
                format!("{device:012}"),
                rng.u64(..MERCHANTS).to_string(),
            ],
        }
    }

    /// The key of each card.
    pub fn card_keys(self) -> impl Iterator<Item = String> {
        (0..self.cards).map(|card| format!("card:{}", card_value(card)))
    }
}

impl Payment {
    /// In the order of [`KINDS`].
    pub fn keys(&self) -> [String; 4] {
        std::array::from_fn(|index| [KINDS[index], &self.values[index]].join(":"))
    }
}

fn card_value(card: u64) -> String {
    format!("{card:012}")
}
