//! Plans a file against the stored rules and writes it, and plans again if someone else wrote meanwhile.

use super::answers::{finding, fitted, off_thread, page_from};
use super::{Handlers, neighbours};
use crate::dynamo::back_off;
use crate::rule_table::{RuleError, RuleTable};
use contract::{ApiError, RawBody};
use edge::import::{BadFile, File, Format, Plan, Rejected};
use edge::{Budget, HostRules, Site};
use rules_api::apis::imports::{ImportRulesResponse, Imports};
use rules_api::models::{ImportResult, ImportRulesPath, ImportRulesQuery, RejectedLine, Rule};
use std::sync::Arc;

struct Import {
    host: String,
    file: File,
    neighbours: Vec<(String, HostRules)>,
    is_dry_run: bool,
    skips_rejected: bool,
}

impl Imports for Handlers {
    async fn import_rules(
        &self,
        path: ImportRulesPath,
        query: ImportRulesQuery,
        body: RawBody,
    ) -> Result<ImportRulesResponse, ApiError> {
        let (table, explain) = self.open(path.target_id).await?;
        let host = path.host.to_ascii_lowercase();
        let (file, host) = off_thread(move || (read(&body, &host), host)).await?;
        let file = file.map_err(refuse)?;
        let import = Arc::new(Import {
            neighbours: neighbours::load(&table, file.target_hosts()).await.map_err(&explain)?,
            host,
            file,
            is_dry_run: query.dry_run == Some(true),
            skips_rejected: query.skip_rejected == Some(true),
        });
        let (mut created, mut setbacks) = (0, 0);
        let error = loop {
            match import.clone().attempt(&table, &mut created).await {
                Ok(result) => return Ok(ImportRulesResponse::Ok(result)),
                Err(RuleError::RulesChanged) => setbacks += 1,
                Err(error) => break error,
            }
            if let Err(error) = table.ensure_time() {
                break error;
            }
            back_off(setbacks).await;
        };
        Err(match error {
            RuleError::OutOfTime => ApiError::capacity(format_args!(
                "time ran out after {created} rules were created: send the same file again for the rest"
            )),
            RuleError::Failed(fault) if created > 0 => explain(RuleError::Interrupted(fault)),
            other => explain(other),
        })
    }
}

impl Import {
    /// Reads, plans and writes once. `created` counts what all attempts have written.
    async fn attempt(
        self: Arc<Self>,
        table: &RuleTable,
        created: &mut usize,
    ) -> Result<ImportResult, RuleError> {
        let (stored, fence) = table.list_fenced(&self.host).await?;
        let import = self.clone();
        let (plan, stored) = off_thread(move || (import.plan(&stored), stored)).await?;
        let (plan, created_earlier) = (plan.map_err(refuse)?, *created);
        if self.accepts(&plan) && !self.is_dry_run {
            table.append(fence, &plan.new, created).await?;
        }
        Ok(off_thread(move || self.result(&stored, plan, created_earlier)).await?)
    }

    fn plan(&self, stored: &[Rule]) -> Result<Plan, BadFile> {
        self.file.plan(stored, &self.neighbours, &mut Budget::for_findings())
    }

    fn accepts(&self, plan: &Plan) -> bool {
        plan.rejected.is_empty() || self.skips_rejected
    }

    /// `created_earlier` were written under an earlier plan, so this one took them for unchanged.
    fn result(&self, stored: &[Rule], plan: Plan, created_earlier: usize) -> ImportResult {
        let rules = HostRules::new(stored.iter().chain(&plan.new));
        let site = Site { host: &self.host, rules: &rules, others: &self.neighbours };
        let report = site.findings(None, &mut Budget::for_findings());
        let created = created_earlier + if self.accepts(&plan) { plan.new.len() } else { 0 };
        let line = |Rejected { line, message }| RejectedLine { line: line as u32, message };
        fitted(ImportResult {
            dry_run: self.is_dry_run.then_some(true),
            created: created as u32,
            unchanged: plan.unchanged.saturating_sub(created_earlier) as u32,
            rejected: plan.rejected.into_iter().map(line).collect(),
            findings: report.findings.into_iter().map(finding).collect(),
            next_findings_page: report.unfinished_from.map(page_from),
            omitted: None,
        })
    }
}

fn read(body: &RawBody, host: &str) -> Result<File, BadFile> {
    let format = if body.media_type == "text/csv" { Format::Csv } else { Format::Netlify };
    File::read(&body.bytes, body.charset, format, host)
}

fn refuse(fault: BadFile) -> ApiError {
    ApiError::invalid("", fault)
}
