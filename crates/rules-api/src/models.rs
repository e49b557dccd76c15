//! Bodies and parameters. Generated: do not edit.

use crate::models;
pub use rules_wire::*;
use serde::{Deserialize, Serialize};

/// The path parameters of `GET /targets/{targetId}/hosts/{host}/findings`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListFindingsPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The query parameters of `GET /targets/{targetId}/hosts/{host}/findings`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListFindingsQuery {
    /// The last answer's `Next-Page`, to get the rest.
    #[serde(rename = "page")]
    pub page: Option<String>,
}

/// The path parameters of `POST /targets/{targetId}/hosts/{host}/trace`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TraceRequestPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The path parameters of `GET /targets/{targetId}/hosts/{host}/rules/export`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ExportRulesPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The query parameters of `GET /targets/{targetId}/hosts/{host}/rules/export`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ExportRulesQuery {
    /// The last answer's `Next-Page`, to get the rest.
    #[serde(rename = "page")]
    pub page: Option<String>,
}

/// The path parameters of `POST /targets/{targetId}/hosts`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct AddHostPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
}

/// The path parameters of `DELETE /targets/{targetId}/hosts/{host}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteHostPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site whose rules to delete.
    #[serde(rename = "host")]
    pub host: String,
}

/// The path parameters of `POST /targets/{targetId}/hosts/{host}/rules/import`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ImportRulesPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The query parameters of `POST /targets/{targetId}/hosts/{host}/rules/import`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ImportRulesQuery {
    /// Write nothing, and say what would happen. The answer has `\"dryRun\": true`.
    #[serde(rename = "dryRun")]
    pub dry_run: Option<bool>,
    /// Write the other lines even if some are rejected.
    #[serde(rename = "skipRejected")]
    pub skip_rejected: Option<bool>,
}

/// The path parameters of `POST /targets/{targetId}/hosts/{host}/rules`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct CreateRulePath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The path parameters of `DELETE /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteRulePath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
    /// The rule's `sk` (DynamoDB's sort key), as the list of rules shows it: `REDIRECT#` or `REWRITE#`, then the priority in five digits. In a URL, write `#` as `%23`. Swagger UI does that for you.
    #[serde(rename = "sk")]
    pub sk: String,
}

/// The header parameters of `DELETE /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteRuleHeaders {
    /// Write only if the rule still has this `ETag`.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
}

/// The path parameters of `GET /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetRulePath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
    /// The rule's `sk` (DynamoDB's sort key), as the list of rules shows it: `REDIRECT#` or `REWRITE#`, then the priority in five digits. In a URL, write `#` as `%23`. Swagger UI does that for you.
    #[serde(rename = "sk")]
    pub sk: String,
}

/// The path parameters of `GET /targets/{targetId}/hosts`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListHostsPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
}

/// The query parameters of `GET /targets/{targetId}/hosts`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListHostsQuery {
    /// For a list that is too long for one answer: send `first`, then each answer's `Next-Page` until there is none. A page covers at most 1 MB of the table, and may be empty.
    #[serde(rename = "page")]
    pub page: Option<String>,
}

/// The path parameters of `GET /targets/{targetId}/hosts/{host}/rules`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListRulesPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The query parameters of `GET /targets/{targetId}/hosts/{host}/rules`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListRulesQuery {
    /// For a list that is too long for one answer: send `first`, then each answer's `Next-Page` until there is none. A page covers at most 1 MB of the table, and may be empty.
    #[serde(rename = "page")]
    pub page: Option<String>,
}

/// The path parameters of `POST /targets/{targetId}/hosts/{host}/rules/reorder`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ReorderRulesPath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
}

/// The path parameters of `PUT /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ReplaceRulePath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
    /// The rule's `sk` (DynamoDB's sort key), as the list of rules shows it: `REDIRECT#` or `REWRITE#`, then the priority in five digits. In a URL, write `#` as `%23`. Swagger UI does that for you.
    #[serde(rename = "sk")]
    pub sk: String,
}

/// The header parameters of `PUT /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ReplaceRuleHeaders {
    /// Write only if the rule still has this `ETag`.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
}

/// The path parameters of `PATCH /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ToggleRulePath {
    /// The `id` of the target whose table holds the rules. `GET /targets` lists the ids.
    #[serde(rename = "targetId")]
    pub target_id: String,
    /// The site that the rules apply to, without `https://` or a port. Adding its first rule creates it.
    #[serde(rename = "host")]
    pub host: String,
    /// The rule's `sk` (DynamoDB's sort key), as the list of rules shows it: `REDIRECT#` or `REWRITE#`, then the priority in five digits. In a URL, write `#` as `%23`. Swagger UI does that for you.
    #[serde(rename = "sk")]
    pub sk: String,
}

/// The header parameters of `PATCH /targets/{targetId}/hosts/{host}/rules/{sk}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ToggleRuleHeaders {
    /// Write only if the rule still has this `ETag`.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
}

/// The cookie parameters of `POST /auth/logout`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct EndSessionCookies {
    /// Set by signing in. The browser sends it by itself.
    #[serde(rename = "refresh_token")]
    pub refresh_token: Option<String>,
}

/// The cookie parameters of `POST /auth/refresh`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct RefreshSessionCookies {
    /// Set by signing in. The browser sends it by itself.
    #[serde(rename = "refresh_token")]
    pub refresh_token: Option<String>,
}

/// The path parameters of `DELETE /targets/{id}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteTargetPath {
    /// The target's `id`, which `POST /targets` returns and `GET /targets` lists.
    #[serde(rename = "id")]
    pub id: String,
}

/// The path parameters of `GET /targets/{id}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetTargetPath {
    /// The target's `id`, which `POST /targets` returns and `GET /targets` lists.
    #[serde(rename = "id")]
    pub id: String,
}

/// The path parameters of `PUT /targets/{id}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ReplaceTargetPath {
    /// The target's `id`, which `POST /targets` returns and `GET /targets` lists.
    #[serde(rename = "id")]
    pub id: String,
}

/// For programs to switch on. A code never changes its meaning. A later release may add codes, so handle one that you do not know by its status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorCode {
    #[serde(rename = "INVALID_JSON")]
    InvalidJson,
    #[serde(rename = "VALIDATION_ERROR")]
    ValidationError,
    #[serde(rename = "UNAUTHORIZED")]
    Unauthorized,
    #[serde(rename = "FORBIDDEN")]
    Forbidden,
    #[serde(rename = "NOT_FOUND")]
    NotFound,
    #[serde(rename = "METHOD_NOT_ALLOWED")]
    MethodNotAllowed,
    #[serde(rename = "REQUEST_TIMEOUT")]
    RequestTimeout,
    #[serde(rename = "PRECONDITION_FAILED")]
    PreconditionFailed,
    #[serde(rename = "PAYLOAD_TOO_LARGE")]
    PayloadTooLarge,
    #[serde(rename = "UNSUPPORTED_MEDIA_TYPE")]
    UnsupportedMediaType,
    #[serde(rename = "INTERNAL")]
    Internal,
    #[serde(rename = "CAPACITY_EXCEEDED")]
    CapacityExceeded,
    #[serde(rename = "STORAGE_UNAVAILABLE")]
    StorageUnavailable,
    #[serde(rename = "BAD_REQUEST")]
    BadRequest,
    #[serde(rename = "UNKNOWN_TARGET")]
    UnknownTarget,
    #[serde(rename = "TARGET_EXISTS")]
    TargetExists,
    #[serde(rename = "RULE_EXISTS")]
    RuleExists,
    #[serde(rename = "HOST_EXISTS")]
    HostExists,
    #[serde(rename = "RULES_CHANGED")]
    RulesChanged,
    #[serde(rename = "TARGET_UNREACHABLE")]
    TargetUnreachable,
}

impl From<ErrorCode> for &'static str {
    fn from(value: ErrorCode) -> Self {
        match value {
            ErrorCode::InvalidJson => "INVALID_JSON",
            ErrorCode::ValidationError => "VALIDATION_ERROR",
            ErrorCode::Unauthorized => "UNAUTHORIZED",
            ErrorCode::Forbidden => "FORBIDDEN",
            ErrorCode::NotFound => "NOT_FOUND",
            ErrorCode::MethodNotAllowed => "METHOD_NOT_ALLOWED",
            ErrorCode::RequestTimeout => "REQUEST_TIMEOUT",
            ErrorCode::PreconditionFailed => "PRECONDITION_FAILED",
            ErrorCode::PayloadTooLarge => "PAYLOAD_TOO_LARGE",
            ErrorCode::UnsupportedMediaType => "UNSUPPORTED_MEDIA_TYPE",
            ErrorCode::Internal => "INTERNAL",
            ErrorCode::CapacityExceeded => "CAPACITY_EXCEEDED",
            ErrorCode::StorageUnavailable => "STORAGE_UNAVAILABLE",
            ErrorCode::BadRequest => "BAD_REQUEST",
            ErrorCode::UnknownTarget => "UNKNOWN_TARGET",
            ErrorCode::TargetExists => "TARGET_EXISTS",
            ErrorCode::RuleExists => "RULE_EXISTS",
            ErrorCode::HostExists => "HOST_EXISTS",
            ErrorCode::RulesChanged => "RULES_CHANGED",
            ErrorCode::TargetUnreachable => "TARGET_UNREACHABLE",
        }
    }
}

/// Something that is wrong with a rule.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    #[serde(rename = "code")]
    pub code: models::FindingCode,
    /// The rule to change.
    #[serde(rename = "sk")]
    pub sk: String,
    /// The rule that it leads to, or that comes before it.
    #[serde(rename = "otherSk", skip_serializing_if = "Option::is_none")]
    pub other_sk: Option<String>,
    /// For people. It says what to change, and its wording may change.
    #[serde(rename = "message")]
    pub message: String,
}

/// - `LOOP`: following the redirect never ends, as from `/Docs` to `/docs` while case is ignored. - `CHAIN`: the redirect leads to another one. - `SHADOWED`: an earlier rule takes every request that this one would match, as `/shop/_*` does for `/shop/sale`. - `NEVER_MATCHES`: no request can meet its conditions, such as a path of `old.html`, or `/café`, which browsers send as `/caf%C3%A9`. - `SURPRISING`: the edge reads it otherwise than it looks, such as `/price list.pdf`, which it splits at the space, or `:splat` in a stored rule. - `UNSAFE`: a request can make it leave the site, as with `/$1`, or keep the edge busy, as with `^/(a+)+$`. - `BEYOND_EDGE_PAGE`: it lies past the first 1 MB of its host and type, which is all that the edge reads. - `REJECTED_BY_CLOUDFRONT`: CloudFront answers 502 to the requests that it matches. A disabled rule gets no other finding. - `UNCHECKED`: it could not be checked in full. The message says why, and `otherSk` is a rule that took too long.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FindingCode {
    #[serde(rename = "LOOP")]
    Loop,
    #[serde(rename = "CHAIN")]
    Chain,
    #[serde(rename = "SHADOWED")]
    Shadowed,
    #[serde(rename = "NEVER_MATCHES")]
    NeverMatches,
    #[serde(rename = "SURPRISING")]
    Surprising,
    #[serde(rename = "UNSAFE")]
    Unsafe,
    #[serde(rename = "BEYOND_EDGE_PAGE")]
    BeyondEdgePage,
    #[serde(rename = "REJECTED_BY_CLOUDFRONT")]
    RejectedByCloudfront,
    #[serde(rename = "UNCHECKED")]
    Unchecked,
}

impl From<FindingCode> for &'static str {
    fn from(value: FindingCode) -> Self {
        match value {
            FindingCode::Loop => "LOOP",
            FindingCode::Chain => "CHAIN",
            FindingCode::Shadowed => "SHADOWED",
            FindingCode::NeverMatches => "NEVER_MATCHES",
            FindingCode::Surprising => "SURPRISING",
            FindingCode::Unsafe => "UNSAFE",
            FindingCode::BeyondEdgePage => "BEYOND_EDGE_PAGE",
            FindingCode::RejectedByCloudfront => "REJECTED_BY_CLOUDFRONT",
            FindingCode::Unchecked => "UNCHECKED",
        }
    }
}

/// Findings, in the order of `sk`.
pub type Findings = Vec<models::Finding>;

/// The answer to a probe.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Health {
    #[serde(rename = "status")]
    pub status: models::HealthStatus,
}

/// Always `ok`. A probe that fails gets an `ErrorResponse` instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HealthStatus {
    #[serde(rename = "ok")]
    Ok,
}

impl From<HealthStatus> for &'static str {
    fn from(value: HealthStatus) -> Self {
        match value {
            HealthStatus::Ok => "ok",
        }
    }
}

/// A host to list before it has rules.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct HostInput {
    /// A host name, in any case. It is stored in lower case.
    #[serde(rename = "host")]
    pub host: String,
}

/// All hosts of a target, by name.
pub type HostSummaries = Vec<models::HostSummary>;

/// A host and its number of rules. A host with none is listed if the table has an item for it whose `sk` is `HOST`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct HostSummary {
    /// A host name, in any case. It is stored in lower case.
    #[serde(rename = "host")]
    pub host: String,
    /// How many redirects it has.
    #[serde(rename = "redirects")]
    pub redirects: u32,
    /// How many rewrites it has.
    #[serde(rename = "rewrites")]
    pub rewrites: u32,
}

/// What an import did, or with `dryRun` would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ImportResult {
    /// Nothing was written, and the figures are what an import would do. Absent otherwise.
    #[serde(rename = "dryRun", skip_serializing_if = "Option::is_none")]
    pub dry_run: Option<bool>,
    /// How many rules are new. It is 0 if a line is rejected and `skipRejected` is not set.
    #[serde(rename = "created")]
    pub created: u32,
    /// How many lines the host has a rule for already.
    #[serde(rename = "unchanged")]
    pub unchanged: u32,
    /// The lines that cannot become rules.
    #[serde(rename = "rejected")]
    pub rejected: Vec<models::RejectedLine>,
    /// The findings, with the file's acceptable rules in place, even if they were not written.
    #[serde(rename = "findings")]
    pub findings: Vec<models::Finding>,
    /// Present if `findings` stops short. Once the rules are written, it is the `page` of the rest.
    #[serde(rename = "nextFindingsPage", skip_serializing_if = "Option::is_none")]
    pub next_findings_page: Option<String>,
    /// How many more lines are rejected, if the answer has no room for them all.
    #[serde(rename = "omitted", skip_serializing_if = "Option::is_none")]
    pub omitted: Option<u32>,
}

/// How to end Cognito's own session.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Logout {
    /// Send the browser here.
    #[serde(rename = "logoutUrl")]
    pub logout_url: String,
}

/// Where to go after signing out.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LogoutInput {
    /// A page of the console, as it is registered with Cognito's app client.
    #[serde(rename = "returnTo")]
    pub return_to: String,
}

/// What this deployment accepts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Meta {
    /// The regions to offer for a target, by name. They are `ALLOWED_REGIONS`, or else AWS's commercial ones.
    #[serde(rename = "regions")]
    pub regions: Vec<models::Region>,
}

/// The table's AWS region.
pub type Region = String;

/// A line of a file that cannot become a rule.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RejectedLine {
    /// Its number in the file, from 1.
    #[serde(rename = "line")]
    pub line: u32,
    /// For people. It gives the reason, and its wording may change.
    #[serde(rename = "message")]
    pub message: String,
}

/// A rule's address within its host, made of its type and its priority in five digits. In a URL, `#` is `%23`.
pub type RuleKey = String;

/// A new order for a host's rules of one type.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct RuleOrder {
    #[serde(rename = "type")]
    pub r_type: models::RuleType,
    /// The present `sk` of every rule of this type, once each. The first is to be tried first.
    #[serde(rename = "order")]
    pub order: Vec<models::RuleKey>,
}

/// `erMatchRule` for redirects, or `frMatchRule` for rewrites.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RuleType {
    #[serde(rename = "erMatchRule")]
    ErMatchRule,
    #[serde(rename = "frMatchRule")]
    FrMatchRule,
}

impl From<RuleType> for &'static str {
    fn from(value: RuleType) -> Self {
        match value {
            RuleType::ErMatchRule => "erMatchRule",
            RuleType::FrMatchRule => "frMatchRule",
        }
    }
}

/// All rules of a host, in the order of `sk`.
pub type Rules = Vec<models::Rule>;

/// The tokens. The refresh token is only in the cookie.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Session {
    /// Send this as the bearer token.
    #[serde(rename = "accessToken")]
    pub access_token: String,
    /// Says who signed in.
    #[serde(rename = "idToken")]
    pub id_token: String,
    /// The seconds until both expire.
    #[serde(rename = "expiresIn")]
    pub expires_in: u32,
}

/// What Cognito's sign-in page sent the console.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct SessionInput {
    /// The authorization code.
    #[serde(rename = "code")]
    pub code: String,
    /// A page of the console, as it is registered with Cognito's app client.
    #[serde(rename = "redirectUri")]
    pub redirect_uri: String,
    /// The PKCE verifier, if a challenge was sent.
    #[serde(rename = "codeVerifier", skip_serializing_if = "Option::is_none")]
    pub code_verifier: Option<String>,
}

/// A registered table of rules.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The UUID that the server gave a target.
    #[serde(rename = "id")]
    pub id: String,
    /// A name to display, of 1 to 128 characters. Spaces around it are removed.
    #[serde(rename = "name")]
    pub name: String,
    /// The table's AWS region.
    #[serde(rename = "region")]
    pub region: String,
    /// The DynamoDB table, whose keys are the strings `pk` and `sk`. Case matters.
    #[serde(rename = "tableName")]
    pub table_name: String,
    /// A role to assume for every call to the table. Absent means the service's own.
    #[serde(rename = "roleArn", skip_serializing_if = "Option::is_none")]
    pub role_arn: Option<String>,
    /// The edge function that reads this table. It is kept for the console, and never called.
    #[serde(rename = "edgeFunctionArn", skip_serializing_if = "Option::is_none")]
    pub edge_function_arn: Option<String>,
}

/// A table of rules. A table can be registered only once.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TargetInput {
    /// Optional, so that a target from `GET` can be sent back in a `PUT`. It must be the id in the path.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// A name to display, of 1 to 128 characters. Spaces around it are removed.
    #[serde(rename = "name")]
    pub name: String,
    /// The table's AWS region.
    #[serde(rename = "region")]
    pub region: String,
    /// The DynamoDB table, whose keys are the strings `pk` and `sk`. Case matters.
    #[serde(rename = "tableName")]
    pub table_name: String,
    /// A role to assume for every call to the table. Absent means the service's own.
    #[serde(rename = "roleArn", skip_serializing_if = "Option::is_none")]
    pub role_arn: Option<String>,
    /// The edge function that reads this table. It is kept for the console, and never called.
    #[serde(rename = "edgeFunctionArn", skip_serializing_if = "Option::is_none")]
    pub edge_function_arn: Option<String>,
}

/// All targets, by name.
pub type Targets = Vec<models::Target>;

/// Turns a rule off or on.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Toggle {
    /// The edge skips the rule, which keeps its place.
    #[serde(rename = "disabled")]
    pub disabled: bool,
}

/// What the edge does with a request.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trace {
    #[serde(rename = "outcome")]
    pub outcome: models::TraceOutcome,
    /// The browser's URL in the end.
    #[serde(rename = "finalUrl")]
    pub final_url: String,
    /// The rules that applied, in order. Only the last can be a rewrite.
    #[serde(rename = "steps")]
    pub steps: Vec<models::TraceStep>,
    #[serde(rename = "origin", skip_serializing_if = "Option::is_none")]
    pub origin: Option<models::Origin>,
    /// What is fetched from `origin`, or else from the usual one, if the last step is a rewrite.
    #[serde(rename = "path", skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The query that goes with `path`, if any, without its `?`.
    #[serde(rename = "query", skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// True if a pattern took too long, so that the outcome is only likely. It is absent otherwise.
    #[serde(rename = "gaveUp", skip_serializing_if = "Option::is_none")]
    pub gave_up: Option<bool>,
    /// At most 50. It is absent if there are none.
    #[serde(rename = "notes", skip_serializing_if = "Option::is_none")]
    pub notes: Option<Vec<models::TraceNote>>,
}

/// A request to try.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TraceInput {
    /// A path on this host, or a whole URL. It is encoded as a browser would send it.
    #[serde(rename = "url")]
    pub url: String,
    #[serde(rename = "headers", skip_serializing_if = "Option::is_none")]
    pub headers: Option<models::RequestHeaders>,
    /// Where the visitor is, as an ISO 3166-1 code. Without it, rules with a `country` condition are skipped.
    #[serde(rename = "country", skip_serializing_if = "Option::is_none")]
    pub country: Option<String>,
    /// Rules of this host to try as if they were stored. One with the `sk` or the `priority` of a stored rule stands in for it. One with neither comes last.
    #[serde(rename = "draft", skip_serializing_if = "Option::is_none")]
    pub draft: Option<Vec<models::RuleInput>>,
}

/// Something to know before you rely on a trace.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TraceNote {
    #[serde(rename = "code")]
    pub code: models::TraceNoteCode,
    /// The rule that it is about.
    #[serde(rename = "sk", skip_serializing_if = "Option::is_none")]
    pub sk: Option<String>,
    /// For people. Its wording may change.
    #[serde(rename = "message")]
    pub message: String,
}

/// - `OTHER_VERSION`: another version of the edge function would answer otherwise. - `GAVE_UP`: a pattern took too long, and counts as no match. - `UNREADABLE_RULE`: a stored rule is malformed, and counts as no match. - `BEYOND_EDGE_PAGE`: the edge does not read all of the host's rules. - `CLOUDFRONT`: CloudFront hides a part of the request from the edge function, or rejects a rewrite. - `UNCERTAIN`: the answer depends on something that the rules do not say. - `UNKNOWN_HOST`: the first URL's host is not in this target. - `BROWSER_STOPS`: a browser would not follow the redirect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraceNoteCode {
    #[serde(rename = "OTHER_VERSION")]
    OtherVersion,
    #[serde(rename = "GAVE_UP")]
    GaveUp,
    #[serde(rename = "UNREADABLE_RULE")]
    UnreadableRule,
    #[serde(rename = "BEYOND_EDGE_PAGE")]
    BeyondEdgePage,
    #[serde(rename = "CLOUDFRONT")]
    Cloudfront,
    #[serde(rename = "UNCERTAIN")]
    Uncertain,
    #[serde(rename = "UNKNOWN_HOST")]
    UnknownHost,
    #[serde(rename = "BROWSER_STOPS")]
    BrowserStops,
}

impl From<TraceNoteCode> for &'static str {
    fn from(value: TraceNoteCode) -> Self {
        match value {
            TraceNoteCode::OtherVersion => "OTHER_VERSION",
            TraceNoteCode::GaveUp => "GAVE_UP",
            TraceNoteCode::UnreadableRule => "UNREADABLE_RULE",
            TraceNoteCode::BeyondEdgePage => "BEYOND_EDGE_PAGE",
            TraceNoteCode::Cloudfront => "CLOUDFRONT",
            TraceNoteCode::Uncertain => "UNCERTAIN",
            TraceNoteCode::UnknownHost => "UNKNOWN_HOST",
            TraceNoteCode::BrowserStops => "BROWSER_STOPS",
        }
    }
}

/// - `pass`: no rule applies. - `redirect`: the browser is sent to `finalUrl`. - `rewrite`: the browser's URL stays, and CloudFront fetches `path` from `origin`. - `loop`: the redirects do not end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraceOutcome {
    #[serde(rename = "pass")]
    Pass,
    #[serde(rename = "redirect")]
    Redirect,
    #[serde(rename = "rewrite")]
    Rewrite,
    #[serde(rename = "loop")]
    Loop,
}

impl From<TraceOutcome> for &'static str {
    fn from(value: TraceOutcome) -> Self {
        match value {
            TraceOutcome::Pass => "pass",
            TraceOutcome::Redirect => "redirect",
            TraceOutcome::Rewrite => "rewrite",
            TraceOutcome::Loop => "loop",
        }
    }
}

/// A request that a rule applied to. A rewrite has no `statusCode` and no `location`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TraceStep {
    /// What the browser asked for.
    #[serde(rename = "url")]
    pub url: String,
    /// The rule, among those of the URL's host.
    #[serde(rename = "sk")]
    pub sk: String,
    /// The redirect's status.
    #[serde(rename = "statusCode", skip_serializing_if = "Option::is_none")]
    pub status_code: Option<u32>,
    /// The redirect's `Location` header.
    #[serde(rename = "location", skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
}
