//! The registry's routes.

use super::Handlers;
use crate::registry::RegistryError;
use contract::ApiError;
use rules_api::apis::targets::{
    DeleteTargetResponse, GetTargetResponse, ListTargetsResponse, RegisterTargetResponse,
    ReplaceTargetResponse, Targets,
};
use rules_api::models::{self, Target, TargetInput};
use uuid::Uuid;

impl Targets for Handlers {
    async fn list_targets(&self) -> Result<ListTargetsResponse, ApiError> {
        Ok(ListTargetsResponse::Ok(self.registry.list().await.map_err(RegistryError::from)?))
    }

    async fn get_target(&self, path: models::GetTargetPath) -> Result<GetTargetResponse, ApiError> {
        Ok(GetTargetResponse::Ok(self.registry.get(&path.id).await?))
    }

    async fn register_target(&self, body: TargetInput) -> Result<RegisterTargetResponse, ApiError> {
        let target = target(Uuid::new_v4().to_string(), body)?;
        self.verify(&target).await?;
        self.registry.add(&target).await?;
        Ok(RegisterTargetResponse::Created(target))
    }

    async fn replace_target(
        &self,
        path: models::ReplaceTargetPath,
        body: TargetInput,
    ) -> Result<ReplaceTargetResponse, ApiError> {
        let new = target(path.id, body)?;
        let old = self.registry.get(&new.id).await?;
        if (&new.region, &new.table_name, &new.role_arn)
            != (&old.region, &old.table_name, &old.role_arn)
        {
            self.verify(&new).await?;
        }
        self.registry.replace(&new.id, Some(&new)).await?;
        Ok(ReplaceTargetResponse::Ok(new))
    }

    async fn delete_target(
        &self,
        path: models::DeleteTargetPath,
    ) -> Result<DeleteTargetResponse, ApiError> {
        self.registry.replace(&path.id, None).await?;
        Ok(DeleteTargetResponse::Deleted)
    }
}

impl Handlers {
    /// Only a table that is known to be missing is refused: access is often granted after registration.
    async fn verify(&self, target: &Target) -> Result<(), ApiError> {
        let Target { region, table_name, .. } = target;
        if !self.allowed_regions.is_empty() && !self.allowed_regions.contains(region) {
            return Err(ApiError::invalid(
                "/region",
                format!("is not allowed: send one of {}", self.allowed_regions.join(", ")),
            ));
        }
        match self.table_of(target).await.describe().await {
            Err(fault) if fault.is_missing_table() => {
                return Err(ApiError::invalid(
                    "/tableName",
                    format!("is no table in {region}: check its spelling, its case and the region"),
                ));
            }
            Err(fault) => {
                tracing::warn!(table_name, region, cause = ?fault.to_string(), "could not verify table")
            }
            Ok(keys) if keys != ["pk", "sk"] => {
                tracing::warn!(table_name, region, ?keys, "the table's keys are not pk and sk")
            }
            Ok(_) => {}
        }
        Ok(())
    }
}

fn target(
    id: String,
    TargetInput { id: echoed, name, region, table_name, role_arn, edge_function_arn }: TargetInput,
) -> Result<Target, ApiError> {
    if echoed.is_some_and(|echoed| echoed != id) {
        return Err(ApiError::invalid("/id", "is the server's to set: leave it out"));
    }
    let name =
        name.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').to_owned();
    Ok(Target { id, name, region, table_name, role_arn, edge_function_arn })
}
