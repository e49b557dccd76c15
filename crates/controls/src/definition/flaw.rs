//! Why a control or an override cannot work.

use super::key_list::whole_number;
use super::{
    Ceilings, Counts, Definition, KeyList, OtherCurrencies, Override, Unit, Window, kind_of,
    range_of,
};
use itertools::Itertools;
use window::{Amount, Span};

const LONGEST_WINDOW: Span = Span::from_secs(366 * 24 * 60 * 60);

/// A field, and how to put it right. The message is worded to follow the field's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{field} {message}")]
pub struct Flaw {
    /// As the API spells it, with `/` between levels. Empty for the control or override as a whole.
    pub field: &'static str,
    /// What is wrong, and the fix.
    pub message: String,
}

impl Flaw {
    pub(crate) fn new(field: &'static str, message: impl Into<String>) -> Self {
        Self { field, message: message.into() }
    }
}

fn refuse_if(is_wrong: bool, field: &'static str, message: &str) -> Result<(), Flaw> {
    if is_wrong { Err(Flaw::new(field, message)) } else { Ok(()) }
}

/// Keys are compared exactly, so one with a slip of the keyboard would silently match nothing.
fn check_spelling(field: &'static str, text: &str) -> Result<(), Flaw> {
    let is_quote = |letter: char| "\"'`“”„‘’«»".contains(letter);
    let starts_a_key =
        |part: &str| kind_of(part.trim_start()).is_some_and(|kind| !kind.contains(' '));
    let fix = if text.trim() != text {
        "which starts or ends with a space: take that out"
    } else if text.starts_with(is_quote) {
        "whose quotes are part of the text: take them out, or use straight ones"
    } else if text.split(',').skip(1).any(starts_a_key) {
        "which looks like several keys: give each as an item of its own"
    } else {
        return Ok(());
    };
    Err(Flaw::new(field, format!("has {text:?}, {fix}")))
}

/// Another way of writing a range or a list would be taken for one key, and silently match nothing.
fn check_range(field: &'static str, item: &str) -> Result<(), Flaw> {
    let Some((kind, value)) = item.split_once(':') else { return Ok(()) };
    let is_digit = |letter: char| letter.is_ascii_digit();
    let dashed = value.split_once(['-', '–', '—']).map(|(one, other)| (one.trim(), other.trim()));
    // A date, a postcode or a phone number has parts of different lengths.
    let ascending = dashed.filter(|(one, other)| {
        (one.len() == other.len() || (one.len() + 1 == other.len() && other.len() <= 4))
            && whole_number(one).is_some()
            && whole_number(one) < whole_number(other)
    });
    let is_dotted = (value.contains("..") || value.contains('…'))
        && (value.starts_with(is_digit) || value.ends_with(is_digit));
    // A masked card number ends in digits.
    let is_wildcard = value.ends_with('*') && value.chars().all(|own| own == '*' || is_digit(own));
    let is_several =
        value.contains(',') && value.split(',').all(|own| whole_number(own.trim()).is_some());

    let fix = match (range_of(item), ascending) {
        (Some(numbers), _) if !numbers.is_empty() => return Ok(()),
        (Some(numbers), _) => {
            let (first, last) = numbers.into_inner();
            format!(
                "which is empty: write {kind}:{last}..{first}, or two ranges if it is to wrap around"
            )
        }
        (_, Some((one, other))) => format!("which looks like a range: write {kind}:{one}..{other}"),
        _ if is_dotted || is_wildcard => format!(
            "which is neither a key nor a range: write a range of whole numbers as {kind}:3000..3999"
        ),
        _ if is_several => "which looks like several keys: give each as an item of its own".into(),
        _ if value.is_empty() || value.starts_with(' ') => {
            "which no key matches: put a value right after the colon".into()
        }
        _ => return Ok(()),
    };
    Err(Flaw::new(field, format!("has {item:?}, {fix}")))
}

/// Refuses the first item of `one` that `other` has too.
fn refuse_shared(
    (field, one): (&'static str, &KeyList),
    (other_field, other): (&str, &KeyList),
) -> Result<(), Flaw> {
    one.iter().find(|key| other.contains(key)).map_or(Ok(()), |key| {
        let message =
            format!("has {key:?}, which is in {other_field} too: keep it in one of the two");
        Err(Flaw::new(field, message))
    })
}

fn check_limits(
    ceilings: &Ceilings,
    allow_only: Option<&KeyList>,
    deny_any: Option<&KeyList>,
) -> Result<(), Flaw> {
    for (field, ceiling) in [("maxSum", ceilings.max_sum), ("maxAmount", ceilings.max_amount)] {
        let is_negative = ceiling.is_some_and(|ceiling| ceiling < Amount::default());
        refuse_if(is_negative, field, "is negative: give zero or more")?;
    }
    let Some((allowed, denied)) = allow_only.zip(deny_any) else { return Ok(()) };
    refuse_shared(("denyAny", denied), ("allowOnly", allowed))
}

fn check_start_day(field: &'static str, day: u8, unit: Unit) -> Result<(), Flaw> {
    let message = match unit {
        Unit::Day | Unit::Year => "has no effect on a day or a year: leave it out",
        Unit::Week => "is no day of a week: give 1 for Monday to 7 for Sunday",
        Unit::Month | Unit::Quarter => "is no day of a month: give 1 to 31",
    };
    refuse_if(!(1..=unit.last_start_day()).contains(&day), field, message)
}

impl Definition {
    /// Finds the first reason why it cannot work as written.
    pub fn check(&self) -> Result<(), Flaw> {
        self.check_as_format_2()?;
        self.lists()
            .try_for_each(|(field, list)| list.iter().try_for_each(|item| check_range(field, item)))
    }

    /// Format 2 had no ranges, and so took every item for a key.
    pub(crate) fn check_as_format_2(&self) -> Result<(), Flaw> {
        let (ceilings, allowed, denied) =
            (&self.ceilings, self.allow_only.as_ref(), self.deny_any.as_ref());
        refuse_if(
            *ceilings == Ceilings::default() && allowed.or(denied).is_none() && !self.required,
            "",
            "has no limit: give maxSum, maxCount, maxDistinct, maxAmount, allowOnly or denyAny",
        )?;
        check_limits(ceilings, allowed, denied)?;
        self.check_counting()?;
        self.check_money()?;
        self.check_keys()
    }

    fn check_counting(&self) -> Result<(), Flaw> {
        let ceilings = &self.ceilings;
        refuse_if(
            ceilings.needs_counters() && self.window.is_none(),
            "window",
            "is missing: give a duration such as 24h, or a calendar such as {calendar: day}",
        )?;
        if let Some(Window::Sliding(span)) = self.window {
            refuse_if(span.millis() == 0, "window", "is zero: give at least 1ms")?;
            refuse_if(span > LONGEST_WINDOW, "window", "is too long: give at most 366d")?;
        }
        refuse_if(
            ceilings.max_distinct.is_some() != self.distinct_of.is_some(),
            "maxDistinct",
            "is incomplete: give both of and max",
        )?;
        refuse_if(
            self.per.is_some() && self.per == self.distinct_of,
            "maxDistinct/of",
            "is the same kind as per, so each key would count only itself: name another kind",
        )?;
        if let Some(Window::Calendar(calendar)) = &self.window {
            check_start_day("window/startDay", calendar.start_day, calendar.unit)?;
        }
        for (field, is_given) in [
            ("counts", self.counts == Counts::Attempts),
            ("resetWhen", !self.reset_when.is_empty()),
            ("warnAt", self.warn_at.is_some()),
        ] {
            let message =
                "has no effect without counters: leave it out, or add a limit with a window";
            refuse_if(is_given && !ceilings.needs_counters(), field, message)?;
        }
        refuse_if(
            self.warn_at.is_some_and(|share| !(1..=1_000_000_000).contains(&share.nanos())),
            "warnAt",
            "is no share of a limit: give more than 0 and at most 1, such as 0.8 for 80%",
        )
    }

    fn check_money(&self) -> Result<(), Flaw> {
        let spans_all = "has no effect, since counts span all currencies: leave it out, or add maxSum or maxAmount";
        let (has_none, names_others) =
            (!self.ceilings.limits_money(), self.other_currencies != OtherCurrencies::Deny);
        refuse_if(self.currency.is_some() && has_none, "currency", spans_all)?;
        refuse_if(names_others && has_none, "otherCurrencies", spans_all)
    }

    fn check_keys(&self) -> Result<(), Flaw> {
        let kinds = [
            ("per", self.per.as_slice()),
            ("maxDistinct/of", self.distinct_of.as_slice()),
            ("inheritFrom", &self.inherit_from),
        ];
        for (field, texts) in
            kinds.into_iter().chain(self.lists().map(|(field, list)| (field, &list[..])))
        {
            texts.iter().try_for_each(|text| check_spelling(field, text))?;
        }
        refuse_if(
            self.required && self.per.is_none(),
            "required",
            "needs per: name the kind of key that a payment must have",
        )?;
        refuse_if(
            !self.per.iter().chain(&self.inherit_from).all_unique(),
            "inheritFrom",
            "has a kind twice, or that of per: name each other kind once",
        )?;
        refuse_shared(("unless", &self.unless), ("when", &self.when))?;
        refuse_shared(("resetWhen", &self.reset_when), ("unless", &self.unless))
    }

    /// Finds the first reason why `key` cannot have this override.
    pub(crate) fn check_override(
        &self,
        key: &str,
        value: &Override,
        distinct_of: Option<&str>,
    ) -> Result<(), Flaw> {
        let (name, ceilings) = (&self.name, &value.ceilings);
        let kinds = || self.per.iter().chain(&self.inherit_from);
        if !kinds().any(|kind| kind_of(key) == Some(kind)) {
            let message = match kinds().map(|kind| format!("{kind}:")).join(" or ").as_str() {
                "" => format!(
                    "cannot have an override, as {name} has no per: change the control itself"
                ),
                starts => format!(
                    "is not of the kind that {name} counts: give a key that starts with {starts}, or add its kind to inheritFrom"
                ),
            };
            return Err(Flaw::new("key", message));
        }
        refuse_if(
            *value == Override { until: value.until, ..Override::default() },
            "",
            "has no limit: give maxSum, maxCount, maxDistinct, maxAmount, allowOnly, denyAny, startDay or timeZone",
        )?;
        check_limits(ceilings, value.allow_only.as_ref(), value.deny_any.as_ref())?;
        for ((field, is_given), (_, exists)) in
            ceilings.fields().into_iter().zip(self.ceilings.fields())
        {
            if is_given && !exists {
                let message = format!(
                    "is not a ceiling of {name}: leave it out, or add it to the control first"
                );
                return Err(Flaw::new(field, message));
            }
        }
        refuse_if(
            distinct_of.is_some() && distinct_of != self.distinct_of.as_deref(),
            "maxDistinct/of",
            "is not the kind that the control counts: leave it out",
        )?;
        for (field, list) in value.lists() {
            list.iter()
                .try_for_each(|item| check_spelling(field, item).and(check_range(field, item)))?;
        }
        value.calendar.iter().try_for_each(|_| self.check_own_calendar(value))
    }

    fn check_own_calendar(&self, value: &Override) -> Result<(), Flaw> {
        let field = if value.start_day().is_some() { "startDay" } else { "timeZone" };
        let Some(calendar) = self.calendar().filter(|_| self.per.is_some()) else {
            let message = "needs a control that has per and counts by days, weeks, months, quarters or years: leave it out";
            return Err(Flaw::new(field, message));
        };
        let message = "cannot be temporary, since a period would outlast it: give it in an override without until";
        refuse_if(value.until.is_some(), field, message)?;
        value.start_day().map_or(Ok(()), |day| check_start_day(field, day, calendar.unit))
    }
}
