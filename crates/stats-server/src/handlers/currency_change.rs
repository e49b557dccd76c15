//! Refuses another currency for a control whose overrides have amounts, since 100,000 yen would become as many dollars.

use super::Handlers;
use super::control_errors::pointer;
use contract::ApiError;
use controls::{Definition, Edit, Override};

const PAGE: usize = 1_000;

impl Handlers {
    pub(super) async fn refuse_currency_change(&self, edit: &Edit) -> Result<(), ApiError> {
        let (definitions, is_list) = match edit {
            Edit::Put { definition, .. } => (std::slice::from_ref(definition), false),
            Edit::ReplaceAll { definitions, .. } => (&definitions[..], true),
            _ => return Ok(()),
        };
        let is_changed = |view: controls::View<'_>, own: &Definition| {
            has_amounts(&own.ceilings)
                && view.get(&own.name).is_some_and(|old| old.definition.currency != own.currency)
        };
        let changed: Vec<_> = self
            .view(|view| {
                definitions.iter().enumerate().filter(|(_, own)| is_changed(view, own)).collect()
            })
            .await?;
        for (place, definition) in changed {
            if self.has_override_of_amounts(&definition.name).await? {
                let path = pointer(is_list.then_some(place), "currency");
                let message = "cannot change while overrides have amounts in the old one: remove them, or use a new name";
                return Err(ApiError::invalid(&path, message));
            }
        }
        Ok(())
    }

    async fn has_override_of_amounts(&self, control: &str) -> Result<bool, ApiError> {
        let mut after: Option<window::Name> = None;
        while let Some(page) =
            self.view(|view| view.overrides(control, after.as_deref(), PAGE)).await?
        {
            let mut all =
                page.items.iter().flat_map(|(_, own)| own.beneath.iter().chain([&own.top]));
            if all.any(|Override { ceilings, .. }| has_amounts(ceilings)) {
                return Ok(true);
            }
            let Some(next) = page.next else { break };
            after = Some(next);
        }
        Ok(false)
    }
}

fn has_amounts(ceilings: &controls::Ceilings) -> bool {
    ceilings.max_sum.is_some() || ceilings.max_amount.is_some()
}
