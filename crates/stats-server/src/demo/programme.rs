//! What the demo holds before its traffic starts: controls, the exceptions to them, and a hotel's open hold.

use super::incidents::{CORPORATE_CARD, STOLEN_CARD};
use super::{ACTOR, payment};
use crate::control_file::{self, Format};
use anyhow::Result;
use controls::{Block, Ceilings, Edit, Override};
use payments::{Correction, EventKind, NetworkEvent, Request};
use store::Store;
use window::{Millis, Span, Transaction};

const COMPANY: &str = "company:acme";
const DISPUTED_CARD: &str = "card:disputed";
const WEEK: Span = Span::from_secs(7 * 24 * 3_600);

pub(super) async fn store_policy(store: &Store) -> Result<()> {
    let definitions = control_file::read(include_bytes!("controls.yaml"), Format::Yaml)?;
    let next_week = Some(store.read(|engine| engine.now()).await? + WEEK.millis());
    let block = |key: &str, reason: &str, until| Edit::Block {
        key: key.into(),
        block: Block { reason: Some(reason.into()), until },
    };
    for (actor, edit) in [
        ("risk", Edit::ReplaceAll { definitions, may_reset: false }),
        ("risk", daily_limit(COMPANY, "2000", None)?),
        ("risk", daily_limit(CORPORATE_CARD, "250000", None)?),
        ("support", daily_limit(CORPORATE_CARD, "300000", next_week)?),
        ("support", block(STOLEN_CARD, "Reported stolen", None)),
        ("risk", block(DISPUTED_CARD, "Too many chargebacks", None)),
        ("support", block(DISPUTED_CARD, "Frozen by the cardholder", next_week)),
    ] {
        store.edit(edit, Default::default(), Some(actor.into())).await?;
    }
    Ok(())
}

fn daily_limit(key: &str, sum: &str, until: Option<Millis>) -> Result<Edit> {
    let ceilings = Ceilings { max_sum: Some(sum.parse()?), ..Ceilings::default() };
    Ok(Edit::SetOverride {
        control: "daily-spend".into(),
        key: key.into(),
        value: Override { ceilings, until, ..Override::default() },
        distinct_of: None,
    })
}

/// A company's traveller checks in, stays longer, and is charged for the first night.
pub(super) async fn check_in(store: &Store) -> Result<()> {
    let request = |id: &str, dollars| {
        let keys = ["card:traveller", COMPANY, "merchant:hotel", "mcc:7011"];
        let Transaction { amount, currency, keys, .. } = payment(dollars, "USD", &keys);
        Request::new(Some(id.into()), amount, currency, keys, Some(WEEK))
    };
    let mut longer = request("hotel_more", 450.0);
    longer.increments = Some("hotel".into());
    for request in [request("hotel", 900.0), longer] {
        store.decide(request, ACTOR).await?;
    }
    let kind = EventKind::Clearing { amount: "225".parse()?, is_final: false };
    let event = NetworkEvent { id: "night_1".into(), kind };
    store
        .correct(Correction::Report { id: "hotel".into(), event }, Default::default(), ACTOR)
        .await?;
    Ok(())
}
