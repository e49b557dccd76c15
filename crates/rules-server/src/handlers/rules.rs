//! The routes within a target.

use super::{Handlers, errors};
use crate::registry::RegistryError;
use crate::rule::{etag, to_stored};
use crate::rule_table::{Address, RuleError, RuleTable};
use contract::ApiError;
use rules_api::apis::rules::{
    CreateRuleResponse, DeleteRuleResponse, GetRuleResponse, ListHostsResponse, ListRulesResponse,
    ReplaceRuleResponse, Rules, ToggleRuleResponse,
};
use rules_api::models::{self, ErrorCode, Rule, RuleInput};

impl Rules for Handlers {
    async fn list_hosts(&self, path: models::ListHostsPath) -> Result<ListHostsResponse, ApiError> {
        let (table, explain) = self.open(path.target_id).await?;
        table.hosts().await.map(ListHostsResponse::Ok).map_err(explain)
    }

    async fn list_rules(&self, path: models::ListRulesPath) -> Result<ListRulesResponse, ApiError> {
        let (table, explain) = self.open(path.target_id).await?;
        table.list(&path.host).await.map(ListRulesResponse::Ok).map_err(explain)
    }

    async fn get_rule(&self, path: models::GetRulePath) -> Result<GetRuleResponse, ApiError> {
        let (table, explain) = self.open(path.target_id).await?;
        let rule = table
            .get(&Address { host: path.host, sk: path.sk, if_match: None })
            .await
            .map_err(explain)?;
        Ok(tagged(GetRuleResponse::Ok, rule))
    }

    async fn create_rule(
        &self,
        path: models::CreateRulePath,
        body: RuleInput,
    ) -> Result<CreateRuleResponse, ApiError> {
        let rule = to_stored(body, &path.host, None)?;
        let (table, explain) = self.open(path.target_id).await?;
        table.create(&rule).await.map_err(explain)?;
        Ok(tagged(CreateRuleResponse::Created, rule))
    }

    async fn replace_rule(
        &self,
        path: models::ReplaceRulePath,
        headers: models::ReplaceRuleHeaders,
        body: RuleInput,
    ) -> Result<ReplaceRuleResponse, ApiError> {
        let rule = to_stored(body, &path.host, Some(&path.sk))?;
        let (table, explain) = self.open(path.target_id).await?;
        table
            .replace(&Address { host: path.host, sk: path.sk, if_match: headers.if_match }, &rule)
            .await
            .map_err(explain)?;
        Ok(tagged(ReplaceRuleResponse::Ok, rule))
    }

    async fn toggle_rule(
        &self,
        path: models::ToggleRulePath,
        headers: models::ToggleRuleHeaders,
        body: models::Toggle,
    ) -> Result<ToggleRuleResponse, ApiError> {
        let (table, explain) = self.open(path.target_id).await?;
        let address = Address { host: path.host, sk: path.sk, if_match: headers.if_match };
        Ok(tagged(
            ToggleRuleResponse::Ok,
            table.set_disabled(&address, body.disabled).await.map_err(explain)?,
        ))
    }

    async fn delete_rule(
        &self,
        path: models::DeleteRulePath,
        headers: models::DeleteRuleHeaders,
    ) -> Result<DeleteRuleResponse, ApiError> {
        let (table, explain) = self.open(path.target_id).await?;
        table
            .delete(&Address { host: path.host, sk: path.sk, if_match: headers.if_match })
            .await
            .map_err(explain)?;
        Ok(DeleteRuleResponse::Deleted)
    }
}

impl Handlers {
    /// The target's table, and what words its errors.
    async fn open(
        &self,
        target_id: String,
    ) -> Result<(RuleTable, impl FnOnce(RuleError) -> ApiError), ApiError> {
        let target = self.registry.get(&target_id).await.map_err(|error| match error {
            RegistryError::NotFound => errors::no_target(ErrorCode::UnknownTarget),
            other => other.into(),
        })?;
        Ok((RuleTable(self.table_of(&target).await), move |error| errors::of_rule(error, &target)))
    }
}

fn tagged<T>(response: fn(Rule, Option<String>) -> T, rule: Rule) -> T {
    let tag = etag(&rule);
    response(rule, Some(tag))
}
