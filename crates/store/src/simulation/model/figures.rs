//! What a window holds, in a form that both the engine and the naive list can give.

use window::{Amount, Decimal, Summary};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Figures {
    pub count: u64,
    pub sum: Decimal,
    extremes: (i128, i128),
}

impl Figures {
    pub fn of(amounts: &[i128]) -> Self {
        let each = || amounts.iter().copied();
        Self {
            count: amounts.len() as u64,
            sum: Amount::from_nanos(each().sum()).unwrap().into(),
            extremes: (each().min().unwrap_or(0), each().max().unwrap_or(0)),
        }
    }
}

impl From<Summary> for Figures {
    fn from(summary: Summary) -> Self {
        Self {
            count: summary.count(),
            sum: summary.sum(),
            extremes: (summary.min().nanos(), summary.max().nanos()),
        }
    }
}
