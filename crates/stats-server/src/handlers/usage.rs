//! Rulings, usage, tallies, overrides and blocks in the contract's shapes.

use super::definitions::mode_model;
use controls::{
    Block, Ceilings, ControlUsage, KeyView, Layers, Listed, Override, Reasons, Ruling, Tally,
};
use stats_api::models::{self, Count, Parsed, Reason, Time};
use window::{Name, Transaction};

pub(super) fn decision(ruling: Ruling) -> models::Decision {
    models::Decision {
        allowed: ruling.is_allowed(),
        approved_amount: ruling.approved.map(|amount| Parsed(amount.into())),
        denied_by: ruling.denied_by,
        blocked_keys: if_any(ruling.blocked_keys),
        retry_at: ruling.retry_at.map(Time),
        controls: ruling.usages.into_iter().map(brief).collect(),
    }
}

pub(super) fn denial(transaction: &Transaction, ruling: Ruling) -> models::Denial {
    models::Denial {
        id: transaction.id.as_deref().unwrap_or_default().to_owned(),
        amount: Parsed(transaction.amount.into()),
        currency: transaction.currency.map(Parsed),
        keys: transaction.keys.to_vec(),
        time: Time(ruling.at),
        allowed: ruling.is_allowed(),
        denied_by: ruling.denied_by,
        blocked_keys: if_any(ruling.blocked_keys),
        controls: ruling.usages.into_iter().map(|usage| full(usage, None)).collect(),
    }
}

pub(super) fn key_status(KeyView { block, controls }: KeyView) -> models::KeyStatus {
    models::KeyStatus {
        block: block.map(blocks),
        controls: controls.into_iter().map(|(usage, own)| full(usage, own)).collect(),
    }
}

pub(super) fn control_tally((listed, tally): (Listed, Tally)) -> models::ControlTally {
    models::ControlTally {
        name: listed.definition.name.clone(),
        mode: mode_model(listed.definition.mode),
        applied: Count(tally.applied),
        exceeded: Count(tally.exceeded),
        since: Time(listed.counting_since),
    }
}

pub(super) fn blocks(Layers { top, beneath, .. }: Layers<Block>) -> models::Block {
    let standing = beneath.map(|beneath| models::StandingBlock { reason: beneath.reason });
    models::Block { reason: top.reason, until: top.until.map(Time), standing }
}

pub(super) fn key_block((key, layers): (Name, Layers<Block>)) -> models::KeyBlock {
    let models::Block { reason, until, standing } = blocks(layers);
    models::KeyBlock { key, reason, until, standing }
}

pub(super) fn overrides(Layers { top, beneath, .. }: Layers<Override>) -> models::Override {
    let models::StandingOverride { max_sum, max_count, max_distinct, max_amount } =
        limits(top.ceilings);
    let (until, standing) = (top.until.map(Time), beneath.map(|beneath| limits(beneath.ceilings)));
    models::Override { max_sum, max_count, max_distinct, max_amount, until, standing }
}

pub(super) fn key_override((key, layers): (Name, Layers<Override>)) -> models::KeyOverride {
    let models::Override { max_sum, max_count, max_distinct, max_amount, until, standing } =
        overrides(layers);
    models::KeyOverride { key, max_sum, max_count, max_distinct, max_amount, until, standing }
}

fn limits(
    Ceilings { max_sum, max_count, max_distinct, max_amount }: Ceilings,
) -> models::StandingOverride {
    models::StandingOverride {
        max_sum: max_sum.map(|sum| Parsed(sum.into())),
        max_count: max_count.map(Count),
        max_distinct: max_distinct.map(|max| models::DistinctCeiling { max: Count(max) }),
        max_amount: max_amount.map(|amount| Parsed(amount.into())),
    }
}

/// What is used and what is left.
fn brief(usage: ControlUsage) -> models::Standing {
    let (sum, remaining_sum) = usage.sum().unzip();
    let (count, remaining_count) = usage.count().unzip();
    let (distinct, remaining_distinct) = usage.distinct().unzip();
    models::Standing {
        exceeded: usage.is_exceeded(),
        name: usage.control,
        key: usage.key,
        mode: mode_model(usage.mode),
        reasons: if_any(reasons(usage.reasons)),
        sum: sum.map(Parsed),
        remaining_sum: remaining_sum.map(Parsed),
        count: count.map(Count),
        remaining_count: remaining_count.map(Count),
        distinct: distinct.map(Count),
        remaining_distinct: remaining_distinct.map(Count),
        resets_at: usage.resets_at.map(Time),
        clears_at: usage.clears_at.map(Time),
        version: None,
        currency: None,
        max_sum: None,
        max_count: None,
        max_distinct: None,
        max_amount: None,
        r_override: None,
    }
}

/// With what the control said at the time.
fn full(usage: ControlUsage, own: Option<Layers<Override>>) -> models::Standing {
    let models::StandingOverride { max_sum, max_count, max_distinct, max_amount } =
        limits(usage.ceilings);
    models::Standing {
        version: Some(Count(usage.version)),
        currency: usage.currency.map(Parsed),
        max_sum,
        max_count,
        max_distinct,
        max_amount,
        r_override: own.map(overrides),
        ..brief(usage)
    }
}

fn reasons(reasons: Reasons) -> Vec<Reason> {
    let all = [
        (reasons.max_sum, Reason::MaxSum),
        (reasons.max_count, Reason::MaxCount),
        (reasons.max_distinct, Reason::MaxDistinct),
        (reasons.max_amount, Reason::MaxAmount),
        (reasons.currency, Reason::Currency),
    ];
    all.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
}

pub(super) fn if_any<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}
