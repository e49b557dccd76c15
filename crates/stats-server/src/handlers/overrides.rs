//! An override between the contract's shapes and the domain's.

use super::control_errors::pointer;
use super::definitions::day;
use contract::ApiError;
use controls::{Ceilings, KeyList, Layers, NewOverride, Override, OwnCalendar, Zone};
use stats_api::models::{self, Count, Parsed, Time};
use window::Name;

pub(crate) fn from_list(list: models::OverrideList) -> Result<Vec<NewOverride>, ApiError> {
    let one = |(position, model): (usize, models::KeyOverrideRequest)| {
        let rest = models::OverrideRequest {
            max_sum: model.max_sum,
            max_count: model.max_count,
            max_distinct: model.max_distinct,
            max_amount: model.max_amount,
            allow_only: model.allow_only,
            deny_any: model.deny_any,
            start_day: model.start_day,
            time_zone: model.time_zone,
            until: model.until,
        };
        from_one(model.key, rest, Some(position))
    };
    list.into_iter().enumerate().map(one).collect()
}

/// `position` is its place in a list.
pub(super) fn from_one(
    key: Name,
    model: models::OverrideRequest,
    position: Option<usize>,
) -> Result<NewOverride, ApiError> {
    let zone = model.time_zone.as_deref().map(Zone::named).transpose();
    let zone = zone.map_err(|fault| ApiError::invalid(pointer(position, "timeZone"), fault))?;
    let (start_day, time_zone) = (model.start_day.map(day), zone.map(|zone| zone.name().into()));
    let calendar = OwnCalendar { start_day, time_zone, since: 0 };
    let value = Override {
        ceilings: Ceilings {
            max_sum: model.max_sum.map(|sum| sum.0),
            max_count: model.max_count.map(|count| count.0),
            max_distinct: model.max_distinct.as_ref().map(|distinct| distinct.max.0),
            max_amount: model.max_amount.map(|amount| amount.0),
        },
        until: model.until.map(|until| until.0),
        allow_only: model.allow_only.map(KeyList::from),
        deny_any: model.deny_any.map(KeyList::from),
        calendar: (calendar != OwnCalendar::default()).then(|| calendar.into()),
    };
    Ok(NewOverride { key, value, distinct_of: model.max_distinct.and_then(|distinct| distinct.of) })
}

pub(super) fn to_model(Layers { top, beneath, .. }: Layers<Override>) -> models::Override {
    let (until, top) = (top.until.map(Time), limits(top));
    models::Override {
        max_sum: top.max_sum,
        max_count: top.max_count,
        max_distinct: top.max_distinct,
        max_amount: top.max_amount,
        allow_only: top.allow_only,
        deny_any: top.deny_any,
        start_day: top.start_day,
        time_zone: top.time_zone,
        until,
        standing: beneath.map(limits),
    }
}

pub(super) fn with_key((key, layers): (Name, Layers<Override>)) -> models::KeyOverride {
    let model = to_model(layers);
    models::KeyOverride {
        key,
        max_sum: model.max_sum,
        max_count: model.max_count,
        max_distinct: model.max_distinct,
        max_amount: model.max_amount,
        allow_only: model.allow_only,
        deny_any: model.deny_any,
        start_day: model.start_day,
        time_zone: model.time_zone,
        until: model.until,
        standing: model.standing,
    }
}

/// All but its end.
pub(super) fn limits(
    Override { ceilings, allow_only, deny_any, calendar, .. }: Override,
) -> models::StandingOverride {
    let OwnCalendar { start_day, time_zone, .. } = *calendar.unwrap_or_default();
    models::StandingOverride {
        max_sum: ceilings.max_sum.map(|sum| Parsed(sum.into())),
        max_count: ceilings.max_count.map(Count),
        max_distinct: ceilings.max_distinct.map(|max| models::DistinctCeiling { max: Count(max) }),
        max_amount: ceilings.max_amount.map(|amount| Parsed(amount.into())),
        allow_only: allow_only.map(Vec::from),
        deny_any: deny_any.map(Vec::from),
        start_day: start_day.map(|day| Count(day.into())),
        time_zone: time_zone.map(Into::into),
    }
}
