//! A control between the contract's shape and the domain's.

use super::control_errors::pointer;
use contract::ApiError;
use controls::{
    Calendar, Ceilings, Counts, Definition, KeyList, Listed, Mode, OtherCurrencies, Unit, Window,
    Zone,
};
use stats_api::models::{self, Count, Duration, Parsed, Time};
use window::Name;

pub(crate) fn from_list(list: models::ControlList) -> Result<Vec<Definition>, ApiError> {
    let named = |(position, mut model): (usize, models::Control)| {
        let at = Some(position);
        let name = model
            .name
            .take()
            .ok_or_else(|| ApiError::invalid(pointer(at, "name"), "is required"))?;
        definition(name, model, at)
    };
    list.into_iter().enumerate().map(named).collect()
}

/// `name` is the one in the path.
pub(super) fn from_one(name: Name, model: models::Control) -> Result<Definition, ApiError> {
    if model.name.as_ref().is_some_and(|own| *own != name) {
        return Err(ApiError::invalid("/name", "is not the name in the path: leave it out"));
    }
    definition(name, model, None)
}

/// `at` is its place in a list.
fn definition(
    name: Name,
    model: models::Control,
    at: Option<usize>,
) -> Result<Definition, ApiError> {
    Ok(Definition {
        name,
        description: model.description,
        per: model.per,
        window: model.window.map(|model| window(model, at)).transpose()?,
        ceilings: Ceilings {
            max_sum: model.max_sum.map(|sum| sum.0),
            max_count: model.max_count.map(|count| count.0),
            max_distinct: model.max_distinct.as_ref().map(|distinct| distinct.max.0),
            max_amount: model.max_amount.map(|amount| amount.0),
        },
        distinct_of: model.max_distinct.map(|distinct| distinct.of),
        currency: model.currency.map(|currency| currency.0),
        other_currencies: match model.other_currencies {
            None | Some(models::OtherCurrencies::Deny) => OtherCurrencies::Deny,
            Some(models::OtherCurrencies::Ignore) => OtherCurrencies::Ignore,
            Some(models::OtherCurrencies::Listed(list)) => {
                OtherCurrencies::IgnoreOnly(list.into_iter().map(|currency| currency.0).collect())
            }
        },
        when: model.when.unwrap_or_default().into(),
        unless: model.unless.unwrap_or_default().into(),
        counts: match model.counts {
            None | Some(models::Counts::Approved) => Counts::Approved,
            Some(models::Counts::Attempts) => Counts::Attempts,
        },
        mode: match model.mode {
            None | Some(models::Mode::Enforce) => Mode::Enforce,
            Some(models::Mode::Shadow) => Mode::Shadow,
        },
        required: model.required.unwrap_or(false),
        allow_only: model.allow_only.map(KeyList::from),
        deny_any: model.deny_any.map(KeyList::from),
        reset_when: model.reset_when.unwrap_or_default().into(),
        warn_at: model.warn_at.map(|share| share.0),
        inherit_from: model.inherit_from.unwrap_or_default(),
    })
}

fn window(model: models::ControlWindow, at: Option<usize>) -> Result<Window, ApiError> {
    let models::CalendarWindow { calendar, time_zone, start_day } = match model {
        models::ControlWindow::Sliding(length) => return Ok(Window::Sliding(length.0)),
        models::ControlWindow::Calendar(calendar) => calendar,
    };
    let unit = match calendar {
        models::Calendar::Day => Unit::Day,
        models::Calendar::Week => Unit::Week,
        models::Calendar::Month => Unit::Month,
        models::Calendar::Quarter => Unit::Quarter,
        models::Calendar::Year => Unit::Year,
        models::Calendar::Lifetime => {
            let given =
                start_day.map(|_| "window/startDay").or(time_zone.map(|_| "window/timeZone"));
            let refuse = |field| {
                Err(ApiError::invalid(
                    pointer(at, field),
                    "has no effect on a lifetime: leave it out",
                ))
            };
            return given.map_or(Ok(Window::Lifetime), refuse);
        }
    };
    let zone = Zone::named(time_zone.as_deref().unwrap_or("UTC"))
        .map_err(|fault| ApiError::invalid(pointer(at, "window/timeZone"), fault))?;
    Ok(Window::Calendar(Calendar { unit, zone, start_day: start_day.map_or(1, day) }))
}

/// The schema allows none that is too large.
pub(super) fn day(Count(day): Count) -> u8 {
    day.try_into().unwrap_or(u8::MAX)
}

/// With its defaults written out, where they have an effect.
pub(super) fn to_model(listed: &Listed, progress: Option<u8>) -> models::Control {
    let definition = &*listed.definition;
    let ceilings = definition.ceilings;
    let if_any = |keys: &[Name]| (!keys.is_empty()).then(|| keys.to_vec());
    let distinct = definition.distinct_of.clone().zip(ceilings.max_distinct);
    models::Control {
        name: Some(definition.name.clone()),
        description: definition.description.clone(),
        per: definition.per.clone(),
        window: definition.window.as_ref().map(window_model),
        currency: definition.currency.map(Parsed),
        other_currencies: ceilings.limits_money().then(|| match &definition.other_currencies {
            OtherCurrencies::Deny => models::OtherCurrencies::Deny,
            OtherCurrencies::Ignore => models::OtherCurrencies::Ignore,
            OtherCurrencies::IgnoreOnly(list) => {
                models::OtherCurrencies::Listed(list.iter().copied().map(Parsed).collect())
            }
        }),
        max_sum: ceilings.max_sum.map(Parsed),
        max_count: ceilings.max_count.map(Count),
        max_distinct: distinct.map(|(of, max)| models::MaxDistinct { of, max: Count(max) }),
        max_amount: ceilings.max_amount.map(Parsed),
        required: definition.required.then_some(true),
        allow_only: definition.allow_only.clone().map(Vec::from),
        deny_any: definition.deny_any.clone().map(Vec::from),
        reset_when: if_any(&definition.reset_when),
        warn_at: definition.warn_at.map(Parsed),
        inherit_from: if_any(&definition.inherit_from),
        when: if_any(&definition.when),
        unless: if_any(&definition.unless),
        counts: Some(match definition.counts {
            Counts::Approved => models::Counts::Approved,
            Counts::Attempts => models::Counts::Attempts,
        }),
        mode: Some(mode_model(definition.mode)),
        version: Some(Count(listed.version)),
        counting_since: Some(Time(listed.counting_since)),
        state: listed.is_counting.then_some(models::ControlState::Counting),
        progress: listed.is_counting.then(|| Count(progress.unwrap_or(0).into())),
    }
}

pub(super) fn mode_model(mode: Mode) -> models::Mode {
    match mode {
        Mode::Enforce => models::Mode::Enforce,
        Mode::Shadow => models::Mode::Shadow,
    }
}

fn window_model(window: &Window) -> models::ControlWindow {
    let (calendar, time_zone, start_day) = match window {
        Window::Sliding(length) => return models::ControlWindow::Sliding(Duration(*length)),
        Window::Lifetime => (models::Calendar::Lifetime, None, None),
        Window::Calendar(Calendar { unit, zone, start_day }) => (
            match unit {
                Unit::Day => models::Calendar::Day,
                Unit::Week => models::Calendar::Week,
                Unit::Month => models::Calendar::Month,
                Unit::Quarter => models::Calendar::Quarter,
                Unit::Year => models::Calendar::Year,
            },
            Some(zone.name().to_owned()),
            (*start_day > 1).then_some(Count((*start_day).into())),
        ),
    };
    models::ControlWindow::Calendar(models::CalendarWindow { calendar, time_zone, start_day })
}
