//! Controls, overrides and blocks.

use super::conditions::{self, etag};
use super::{Handlers, actor, control_errors, definitions, errors, overrides, page_limit, usage};
use contract::{ApiError, Caller};
use controls::{Block, Conditions, Edit, EditFault, Edited, Listed, NewOverride, View};
use stats_api::apis::controls::{
    AddOverridesResponse, BlockKeyResponse, Controls, DeleteControlResponse,
    DeleteOverrideResponse, GetBlockResponse, GetControlResponse, GetKeyResponse,
    GetOverrideResponse, ListBlocksResponse, ListControlsResponse, ListOverridesResponse,
    PutControlResponse, PutOverrideResponse, ReplaceControlsResponse, UnblockKeyResponse,
};
use stats_api::models;
use std::time::Duration;
use window::Name;

/// How long a change waits for its controls to be counted from history.
const RECOUNT_PATIENCE: Duration = Duration::from_secs(5);

impl Controls for Handlers {
    async fn list_controls(&self) -> Result<ListControlsResponse, ApiError> {
        let all =
            |view: View<'_>| view.list().into_iter().map(|own| with_progress(view, own)).collect();
        let (list, revision) = self.view(|view| (all(view), view.revision())).await?;
        Ok(ListControlsResponse::Ok(to_models(list), etag(revision)))
    }

    async fn replace_controls(
        &self,
        query: models::ReplaceControlsQuery,
        headers: models::ReplaceControlsHeaders,
        body: models::ControlList,
        caller: Caller<'_>,
    ) -> Result<ReplaceControlsResponse, ApiError> {
        let edit = Edit::ReplaceAll {
            definitions: definitions::from_list(body)?,
            may_reset: query.reset.unwrap_or(false),
        };
        let conditions =
            conditions::of(headers.if_match, headers.if_none_match, headers.idempotency_key);
        let Edited { controls, revision, .. } = self.edit(&caller, edit, conditions).await?;
        let list = to_models(self.store.once_counted(controls, RECOUNT_PATIENCE).await);
        let is_counting = list.iter().any(|control| control.state.is_some());
        let answer = if is_counting {
            ReplaceControlsResponse::Counting
        } else {
            ReplaceControlsResponse::Ok
        };
        Ok(answer(list, etag(revision)))
    }

    async fn get_control(
        &self,
        path: models::GetControlPath,
    ) -> Result<GetControlResponse, ApiError> {
        let found = self.view(|view| Some(with_progress(view, view.get(&path.name)?))).await?;
        let (listed, progress) = found.ok_or_else(|| unknown(path.name))?;
        Ok(GetControlResponse::Ok(definitions::to_model(&listed, progress), etag(listed.revision)))
    }

    async fn put_control(
        &self,
        path: models::PutControlPath,
        query: models::PutControlQuery,
        headers: models::PutControlHeaders,
        body: models::Control,
        caller: Caller<'_>,
    ) -> Result<PutControlResponse, ApiError> {
        let edit = Edit::Put {
            definition: definitions::from_one(path.name.clone(), body)?,
            may_reset: query.reset.unwrap_or(false),
        };
        let conditions =
            conditions::of(headers.if_match, headers.if_none_match, headers.idempotency_key);
        let Edited { controls, is_created, revision } =
            self.edit(&caller, edit, conditions).await?;
        let counted = self.store.once_counted(controls, RECOUNT_PATIENCE).await;
        // A retry may find that the control has been deleted since.
        let control = to_models(counted).pop().ok_or_else(|| unknown(path.name))?;
        let answer = match control.state {
            Some(_) => PutControlResponse::Counting,
            None if is_created => PutControlResponse::Created,
            None => PutControlResponse::Replaced,
        };
        Ok(answer(control, etag(revision)))
    }

    async fn delete_control(
        &self,
        path: models::DeleteControlPath,
        headers: models::DeleteControlHeaders,
        caller: Caller<'_>,
    ) -> Result<DeleteControlResponse, ApiError> {
        let conditions = conditions::of(headers.if_match, None, headers.idempotency_key);
        self.edit(&caller, Edit::Delete { name: path.name }, conditions).await?;
        Ok(DeleteControlResponse::Deleted)
    }

    async fn list_overrides(
        &self,
        path: models::ListOverridesPath,
        query: models::ListOverridesQuery,
    ) -> Result<ListOverridesResponse, ApiError> {
        let (after, limit) = (query.after.as_deref(), page_limit(query.limit));
        let page = self.view(|view| view.overrides(&path.name, after, limit)).await?;
        let page = page.ok_or_else(|| unknown(path.name))?;
        let overrides = page.items.into_iter().map(overrides::with_key).collect();
        Ok(ListOverridesResponse::Ok(models::OverridePage { overrides, next: page.next }))
    }

    async fn add_overrides(
        &self,
        path: models::AddOverridesPath,
        headers: models::AddOverridesHeaders,
        body: models::OverrideList,
        caller: Caller<'_>,
    ) -> Result<AddOverridesResponse, ApiError> {
        let edit =
            Edit::SetOverrides { control: path.name, overrides: overrides::from_list(body)? };
        self.edit(&caller, edit, conditions::of(None, None, headers.idempotency_key)).await?;
        Ok(AddOverridesResponse::Stored)
    }

    async fn put_override(
        &self,
        path: models::PutOverridePath,
        headers: models::PutOverrideHeaders,
        body: models::OverrideRequest,
        caller: Caller<'_>,
    ) -> Result<PutOverrideResponse, ApiError> {
        let NewOverride { key, value, distinct_of } =
            overrides::from_one(path.key.into(), body, None)?;
        let edit = Edit::SetOverride { control: path.name, key, value, distinct_of };
        let conditions =
            conditions::of(headers.if_match, headers.if_none_match, headers.idempotency_key);
        Ok(PutOverrideResponse::Stored(etag(self.edit(&caller, edit, conditions).await?.revision)))
    }

    async fn get_override(
        &self,
        path: models::GetOverridePath,
    ) -> Result<GetOverrideResponse, ApiError> {
        let found = self.view(|view| view.overrides_of(&path.name, &path.key)).await?;
        let layers = found.ok_or_else(|| unknown(path.name.clone()))?.ok_or_else(|| {
            errors::missing("/key", format_args!("has no override of {}", path.name))
        })?;
        let etag = etag(layers.revision);
        Ok(GetOverrideResponse::Ok(overrides::to_model(layers), etag))
    }

    async fn delete_override(
        &self,
        path: models::DeleteOverridePath,
        query: models::DeleteOverrideQuery,
        headers: models::DeleteOverrideHeaders,
        caller: Caller<'_>,
    ) -> Result<DeleteOverrideResponse, ApiError> {
        let (control, key) = (path.name, path.key.into());
        let edit = if query.temporary.unwrap_or(false) {
            Edit::RemoveTemporaryOverride { control, key }
        } else {
            Edit::RemoveOverride { control, key }
        };
        self.edit(&caller, edit, conditions::of(headers.if_match, None, headers.idempotency_key))
            .await?;
        Ok(DeleteOverrideResponse::Deleted)
    }

    async fn list_blocks(
        &self,
        query: models::ListBlocksQuery,
    ) -> Result<ListBlocksResponse, ApiError> {
        let (after, limit) = (query.after.as_deref(), page_limit(query.limit));
        let page = self.view(|view| view.blocks(after, limit)).await?;
        let blocks = page.items.into_iter().map(usage::key_block).collect();
        Ok(ListBlocksResponse::Ok(models::BlockPage { blocks, next: page.next }))
    }

    async fn block_key(
        &self,
        path: models::BlockKeyPath,
        headers: models::BlockKeyHeaders,
        body: models::BlockRequest,
        caller: Caller<'_>,
    ) -> Result<BlockKeyResponse, ApiError> {
        let block = Block { reason: body.reason, until: body.until.map(|until| until.0) };
        let conditions =
            conditions::of(headers.if_match, headers.if_none_match, headers.idempotency_key);
        let edited =
            self.edit(&caller, Edit::Block { key: path.key.into(), block }, conditions).await?;
        Ok(BlockKeyResponse::Blocked(etag(edited.revision)))
    }

    async fn get_block(&self, path: models::GetBlockPath) -> Result<GetBlockResponse, ApiError> {
        let found = self.view(|view| view.blocks_of(&path.key)).await?;
        let layers = found.ok_or_else(|| errors::missing("/key", "is not blocked"))?;
        let etag = etag(layers.revision);
        Ok(GetBlockResponse::Ok(usage::blocks(layers), etag))
    }

    async fn unblock_key(
        &self,
        path: models::UnblockKeyPath,
        query: models::UnblockKeyQuery,
        headers: models::UnblockKeyHeaders,
        caller: Caller<'_>,
    ) -> Result<UnblockKeyResponse, ApiError> {
        let key = path.key.into();
        let edit = if query.temporary.unwrap_or(false) {
            Edit::RemoveTemporaryBlock { key }
        } else {
            Edit::Unblock { key }
        };
        self.edit(&caller, edit, conditions::of(headers.if_match, None, headers.idempotency_key))
            .await?;
        Ok(UnblockKeyResponse::Unblocked)
    }

    async fn get_key(
        &self,
        path: models::GetKeyPath,
        query: models::GetKeyQuery,
    ) -> Result<GetKeyResponse, ApiError> {
        let with = query.with.unwrap_or_default();
        let key = self.view(|view| view.key(&path.key, &with)).await?;
        Ok(GetKeyResponse::Ok(usage::key_status(key)))
    }
}

impl Handlers {
    pub(super) async fn view<T>(&self, look: impl FnOnce(View<'_>) -> T) -> Result<T, ApiError> {
        self.store.read_controls(look).await.map_err(errors::unavailable)
    }

    async fn edit(
        &self,
        caller: &Caller<'_>,
        edit: Edit,
        conditions: Conditions,
    ) -> Result<Edited, ApiError> {
        self.refuse_currency_change(&edit).await?;
        let edited = self.store.edit(edit, conditions, actor(caller)).await;
        edited.map_err(|error| errors::not_written(error, control_errors::not_edited))
    }
}

fn with_progress(view: View<'_>, listed: Listed) -> (Listed, Option<u8>) {
    let progress = view.progress(&listed.definition.name);
    (listed, progress)
}

fn to_models(list: Vec<(Listed, Option<u8>)>) -> Vec<models::Control> {
    list.iter().map(|(listed, progress)| definitions::to_model(listed, *progress)).collect()
}

fn unknown(name: Name) -> ApiError {
    control_errors::not_edited(EditFault::UnknownControl(name))
}
