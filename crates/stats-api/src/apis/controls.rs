//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `POST /controls/{name}/overrides`. Its failures are [`ApiError`]s.
#[must_use]
pub enum AddOverridesResponse {
    /// 204: The keys have these limits.
    Stored,
}

/// The successes of `PUT /keys/{key}/block`. Its failures are [`ApiError`]s.
#[must_use]
pub enum BlockKeyResponse {
    /// 204: The key is blocked. Then the header `ETag`.
    Blocked(Option<String>),
}

/// The successes of `DELETE /controls/{name}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum DeleteControlResponse {
    /// 204: It is deleted.
    Deleted,
}

/// The successes of `DELETE /keys/{key}/overrides/{name}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum DeleteOverrideResponse {
    /// 204: It is gone, whether or not the key had one.
    Deleted,
}

/// The successes of `GET /keys/{key}/block`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetBlockResponse {
    /// 200: The block. Then the header `ETag`.
    Ok(models::Block, Option<String>),
}

/// The successes of `GET /controls/{name}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetControlResponse {
    /// 200: The control. Then the header `ETag`.
    Ok(models::Control, Option<String>),
}

/// The successes of `GET /keys/{key}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetKeyResponse {
    /// 200: The key's block, if it has one, and its usage.
    Ok(models::KeyStatus),
}

/// The successes of `GET /keys/{key}/overrides/{name}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetOverrideResponse {
    /// 200: The override. Then the header `ETag`.
    Ok(models::Override, Option<String>),
}

/// The successes of `GET /blocks`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListBlocksResponse {
    /// 200: One page.
    Ok(models::BlockPage),
}

/// The successes of `GET /controls`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListControlsResponse {
    /// 200: The controls. Then the header `ETag`.
    Ok(models::ControlList, Option<String>),
}

/// The successes of `GET /controls/{name}/overrides`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListOverridesResponse {
    /// 200: One page.
    Ok(models::OverridePage),
}

/// The successes of `PUT /controls/{name}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum PutControlResponse {
    /// 200: The control existed, and is now this. Then the header `ETag`.
    Replaced(models::Control, Option<String>),
    /// 201: The control is new. Then the header `ETag`.
    Created(models::Control, Option<String>),
    /// 202: It is stored, and not in force yet. Read it until it has no `state`. Then the header `ETag`.
    Counting(models::Control, Option<String>),
}

/// The successes of `PUT /keys/{key}/overrides/{name}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum PutOverrideResponse {
    /// 204: The key has these limits. Then the header `ETag`.
    Stored(Option<String>),
}

/// The successes of `PUT /controls`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ReplaceControlsResponse {
    /// 200: The controls, as they are stored. Then the header `ETag`.
    Ok(models::ControlList, Option<String>),
    /// 202: They are stored, and those with a `state` are not in force yet. Read them until none has one. Then the header `ETag`.
    Counting(models::ControlList, Option<String>),
}

/// The successes of `DELETE /keys/{key}/block`. Its failures are [`ApiError`]s.
#[must_use]
pub enum UnblockKeyResponse {
    /// 204: It is gone, whether or not the key had one.
    Unblocked,
}

/// The operations tagged `Controls`. Arguments have been validated against the contract.
pub trait Controls {
    /// `POST /controls/{name}/overrides`: Give many keys their own limits
    fn add_overrides(
        &self,
        path: models::AddOverridesPath,
        headers: models::AddOverridesHeaders,
        body: models::OverrideList,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<AddOverridesResponse, ApiError>> + Send;

    /// `PUT /keys/{key}/block`: Block a key
    fn block_key(
        &self,
        path: models::BlockKeyPath,
        headers: models::BlockKeyHeaders,
        body: models::BlockRequest,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<BlockKeyResponse, ApiError>> + Send;

    /// `DELETE /controls/{name}`: Delete a control
    fn delete_control(
        &self,
        path: models::DeleteControlPath,
        headers: models::DeleteControlHeaders,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<DeleteControlResponse, ApiError>> + Send;

    /// `DELETE /keys/{key}/overrides/{name}`: Remove an override
    fn delete_override(
        &self,
        path: models::DeleteOverridePath,
        query: models::DeleteOverrideQuery,
        headers: models::DeleteOverrideHeaders,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<DeleteOverrideResponse, ApiError>> + Send;

    /// `GET /keys/{key}/block`: Read a key's block
    fn get_block(
        &self,
        path: models::GetBlockPath,
    ) -> impl Future<Output = Result<GetBlockResponse, ApiError>> + Send;

    /// `GET /controls/{name}`: Read a control
    fn get_control(
        &self,
        path: models::GetControlPath,
    ) -> impl Future<Output = Result<GetControlResponse, ApiError>> + Send;

    /// `GET /keys/{key}`: Read what a key has used and has left
    fn get_key(
        &self,
        path: models::GetKeyPath,
        query: models::GetKeyQuery,
    ) -> impl Future<Output = Result<GetKeyResponse, ApiError>> + Send;

    /// `GET /keys/{key}/overrides/{name}`: Read a key's override
    fn get_override(
        &self,
        path: models::GetOverridePath,
    ) -> impl Future<Output = Result<GetOverrideResponse, ApiError>> + Send;

    /// `GET /blocks`: List the blocks
    fn list_blocks(
        &self,
        query: models::ListBlocksQuery,
    ) -> impl Future<Output = Result<ListBlocksResponse, ApiError>> + Send;

    /// `GET /controls`: List the controls
    fn list_controls(&self) -> impl Future<Output = Result<ListControlsResponse, ApiError>> + Send;

    /// `GET /controls/{name}/overrides`: List a control's overrides
    fn list_overrides(
        &self,
        path: models::ListOverridesPath,
        query: models::ListOverridesQuery,
    ) -> impl Future<Output = Result<ListOverridesResponse, ApiError>> + Send;

    /// `PUT /controls/{name}`: Create or change a control
    fn put_control(
        &self,
        path: models::PutControlPath,
        query: models::PutControlQuery,
        headers: models::PutControlHeaders,
        body: models::Control,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<PutControlResponse, ApiError>> + Send;

    /// `PUT /keys/{key}/overrides/{name}`: Give a key its own limits
    fn put_override(
        &self,
        path: models::PutOverridePath,
        headers: models::PutOverrideHeaders,
        body: models::OverrideRequest,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<PutOverrideResponse, ApiError>> + Send;

    /// `PUT /controls`: Replace all controls
    fn replace_controls(
        &self,
        query: models::ReplaceControlsQuery,
        headers: models::ReplaceControlsHeaders,
        body: models::ControlList,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<ReplaceControlsResponse, ApiError>> + Send;

    /// `DELETE /keys/{key}/block`: Lift a block
    fn unblock_key(
        &self,
        path: models::UnblockKeyPath,
        query: models::UnblockKeyQuery,
        headers: models::UnblockKeyHeaders,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<UnblockKeyResponse, ApiError>> + Send;
}
