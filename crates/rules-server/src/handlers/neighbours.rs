//! The target's other hosts that a host redirects to, through which a loop may lead back.

use super::answers::off_thread;
use crate::rule_table::{RuleError, RuleTable};
use edge::HostRules;

const MAX_LOOKED_UP: usize = 32;
const MAX_LOADED: usize = 8;
/// No further host is loaded past this, since compiled regexes take up to 135 times as much memory.
const MAX_REGEX_BYTES: usize = 1 << 20;
/// DNS has no longer name, and DynamoDB would refuse a much longer key.
pub const MAX_HOST_BYTES: usize = 253;

/// The first of these hosts that have rules, each with only the 1 MB of redirects that the edge reads.
pub async fn load(
    table: &RuleTable,
    hosts: impl IntoIterator<Item = String>,
) -> Result<Vec<(String, HostRules)>, RuleError> {
    let (mut loaded, mut regex_bytes) = (Vec::new(), 0);
    for host in hosts.into_iter().take(MAX_LOOKED_UP) {
        if loaded.len() == MAX_LOADED || regex_bytes > MAX_REGEX_BYTES {
            break;
        }
        if (1..=MAX_HOST_BYTES).contains(&host.len()) {
            table.ensure_time()?;
            let stored = table.list(&host).await?;
            if !stored.is_empty() {
                let rules =
                    off_thread(move || HostRules::new(&stored).into_loaded_redirects()).await?;
                regex_bytes += rules.redirect_regex_bytes();
                loaded.push((host, rules));
            }
        }
    }
    Ok(loaded)
}
