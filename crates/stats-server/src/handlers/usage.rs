//! Rulings, usage, tallies and blocks in the contract's shapes.

use super::definitions::mode_model;
use super::overrides;
use controls::{
    Block, ControlUsage, KeyUsage, KeyView, Layers, Listed, Override, Reasons, Ruling, Tally,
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
        controls: ruling.usages.into_iter().map(full).collect(),
    }
}

pub(super) fn key_status(KeyView { block, controls }: KeyView) -> models::KeyStatus {
    models::KeyStatus {
        block: block.map(blocks),
        controls: controls.into_iter().map(of_key).collect(),
    }
}

fn of_key(own: KeyUsage) -> models::Standing {
    let source =
        |field| own.sources.iter().find(|(own, _)| *own == field).map(|(_, key)| key.clone());
    let limits_from = own.sources.first().map(|_| models::LimitSources {
        max_sum: source("maxSum"),
        max_count: source("maxCount"),
        max_distinct: source("maxDistinct"),
        max_amount: source("maxAmount"),
        allow_only: source("allowOnly"),
        deny_any: source("denyAny"),
        start_day: source("startDay"),
        time_zone: source("timeZone"),
    });
    models::Standing {
        allow_only: own.allow_only.map(Vec::from),
        deny_any: own.deny_any.map(Vec::from),
        start_day: own.calendar.as_ref().map(|own| Count(own.start_day.into())),
        time_zone: own.calendar.map(|own| own.zone.name().to_owned()),
        limits_from,
        exempt: own.is_exempt.then_some(true),
        r_override: own.overrides.map(overrides::to_model),
        ..full(own.usage)
    }
}

pub(super) fn control_tally((listed, tally): (Listed, Tally)) -> models::ControlTally {
    models::ControlTally {
        name: listed.definition.name.clone(),
        mode: mode_model(listed.definition.mode),
        applied: Count(tally.applied),
        exceeded: Count(tally.exceeded),
        since: Time(tally.since),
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

/// What is used and what is left.
fn brief(usage: ControlUsage) -> models::Standing {
    let (sum, remaining_sum) = usage.sum().unzip();
    let (count, remaining_count) = usage.count().unzip();
    let (distinct, remaining_distinct) = usage.distinct().unzip();
    models::Standing {
        exceeded: usage.is_exceeded(),
        warning: usage.is_warning().then_some(true),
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
        allow_only: None,
        deny_any: None,
        start_day: None,
        time_zone: None,
        limits_from: None,
        exempt: None,
        r_override: None,
    }
}

/// With what the control said at the time.
pub(super) fn full(usage: ControlUsage) -> models::Standing {
    let models::StandingOverride { max_sum, max_count, max_distinct, max_amount, .. } =
        overrides::limits(Override { ceilings: usage.ceilings, ..Override::default() });
    models::Standing {
        version: Some(Count(usage.version)),
        currency: usage.currency.map(Parsed),
        max_sum,
        max_count,
        max_distinct,
        max_amount,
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
        (reasons.allow_only, Reason::AllowOnly),
        (reasons.deny_any, Reason::DenyAny),
        (reasons.missing_key, Reason::MissingKey),
    ];
    all.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)).collect()
}

pub(super) fn if_any<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}
