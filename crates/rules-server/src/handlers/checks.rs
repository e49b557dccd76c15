//! What a host's rules will do at the edge.

use super::answers::{
    MAX_ANSWER_BYTES, cut_between_rules, finding, off_thread, page_from, start_of,
};
use super::neighbours::{self, MAX_HOST_BYTES};
use super::{Handlers, trace};
use crate::rule_table::{RuleError, RuleTable};
use contract::ApiError;
use edge::{Budget, HostRules, Site};
use rules_api::apis::checks::{Checks, ListFindingsResponse, TraceRequestResponse};
use rules_api::models::{ListFindingsPath, ListFindingsQuery, Rule, TraceInput, TraceRequestPath};

impl Checks for Handlers {
    async fn list_findings(
        &self,
        path: ListFindingsPath,
        query: ListFindingsQuery,
    ) -> Result<ListFindingsResponse, ApiError> {
        let (host, from) = (path.host.to_ascii_lowercase(), start_of(query.page)?);
        let (table, explain) = self.open(path.target_id).await?;
        let stored = table.list(&host).await.map_err(&explain)?;
        let (host, rules, named) = off_thread(move || {
            let rules = HostRules::new(&stored);
            let named = edge::hosts_redirected_to(&host, &rules);
            (host, rules, named)
        })
        .await?;
        let others = neighbours::load(&table, named).await.map_err(explain)?;
        off_thread(move || {
            let site = Site { host: &host, rules: &rules, others: &others };
            let report = site.findings(from.as_deref(), &mut Budget::for_findings());
            let mut findings = report.findings.into_iter().map(finding).collect();
            let next =
                cut_between_rules(&mut findings, MAX_ANSWER_BYTES).or(report.unfinished_from);
            ListFindingsResponse::Ok(findings, next.map(page_from))
        })
        .await
    }

    async fn trace_request(
        &self,
        path: TraceRequestPath,
        body: TraceInput,
    ) -> Result<TraceRequestResponse, ApiError> {
        let host = path.host.to_ascii_lowercase();
        let request = trace::first_request(&host, &body)?;
        let (table, explain) = self.open(path.target_id).await?;
        let stored = rules_of(&table, &host).await.map_err(&explain)?;
        let drafts = body.draft.unwrap_or_default();
        let mut walk =
            off_thread(move || trace::Walk::new(request, host, stored, drafts)).await??;
        while let Some(host) = walk.missing_host() {
            table.ensure_time().map_err(&explain)?;
            let stored = rules_of(&table, &host).await.map_err(&explain)?;
            walk = off_thread(move || walk.advance(host, stored)).await?;
        }
        Ok(TraceRequestResponse::Ok(walk.finish()))
    }
}

/// `None` for a host that is not the target's.
async fn rules_of(table: &RuleTable, host: &str) -> Result<Option<Vec<Rule>>, RuleError> {
    if host.len() > MAX_HOST_BYTES {
        return Ok(None);
    }
    let stored = table.list(host).await?;
    Ok((!stored.is_empty() || table.has_host(host).await?).then_some(stored))
}
