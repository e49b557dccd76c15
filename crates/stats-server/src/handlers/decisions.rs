//! Decisions, and the denials among them.

use super::conditions::fill_id;
use super::{Handlers, actor, control_errors, errors, ledger, page_limit, usage};
use contract::{ApiError, Caller};
use payments::{Approval, Request};
use stats_api::apis::decisions::{DecideResponse, Decisions, ListDenialsResponse};
use stats_api::models;
use stats_api::models::Parsed;

impl Decisions for Handlers {
    async fn decide(
        &self,
        headers: models::DecideHeaders,
        mut body: models::DecisionRequest,
        caller: Caller<'_>,
    ) -> Result<DecideResponse, ApiError> {
        let is_keyed = fill_id(&mut body.id, headers.idempotency_key);
        let is_dry_run = body.dry_run.unwrap_or(false);
        if body.id.is_none() && !is_dry_run {
            let message =
                "is required, so that a retry counts once: send it, or an Idempotency-Key";
            return Err(ApiError::invalid("/id", message));
        }
        let approval = approval(&body)?;
        let mut request = Request::new(
            body.id,
            body.amount.0,
            body.currency.map(|currency| currency.0),
            body.keys.unwrap_or_default(),
            body.hold_for.map(|hold| hold.0),
        );
        (request.increments, request.approval) = (body.increments, approval);
        let ruling = if is_dry_run {
            self.store.dry_run(&request).await
        } else {
            let ruling = self.store.decide(request, actor(&caller)).await;
            match &ruling {
                Ok(ruling) => self.metrics.count_ruling(ruling),
                Err(_) => self.metrics.count_failed(1),
            }
            ruling
        };
        let ruling = ruling.map_err(|error| {
            errors::not_written(error, |fault| control_errors::not_decided(fault, is_keyed))
        })?;
        Ok(DecideResponse::Ok(usage::decision(ruling)))
    }

    async fn list_denials(
        &self,
        query: models::ListDenialsQuery,
    ) -> Result<ListDenialsResponse, ApiError> {
        let (from, to) = ledger::period(query.from, query.to)?;
        let query = payments::Query {
            only_denials: true,
            id: query.id,
            key: query.key,
            control: query.control,
            status: None,
            from,
            to,
            before: query.before.map(|cursor| cursor.0),
            limit: page_limit(query.limit),
        };
        let page = self.search(query).await?;
        let denials = page.items.into_iter().filter_map(ledger::denial).collect();
        Ok(ListDenialsResponse::Ok(models::DenialPage { denials, next: page.next.map(Parsed) }))
    }
}

fn approval(body: &models::DecisionRequest) -> Result<Approval, ApiError> {
    let refuse = |path, why| Err(ApiError::invalid(path, why));
    let timestamp = body.timestamp.as_ref().map(|timestamp| timestamp.0);
    match (body.force.unwrap_or(false), body.allow_partial.unwrap_or(false)) {
        (true, true) => refuse(
            "/allowPartial",
            "cannot go with force: the whole amount has been approved, so leave it out",
        ),
        (true, false) => Ok(Approval::Forced(timestamp)),
        _ if timestamp.is_some() => {
            refuse("/timestamp", "needs force: back-dating would dodge a control, so leave it out")
        }
        (false, true) => Ok(Approval::Partial),
        (false, false) => Ok(Approval::Whole),
    }
}
