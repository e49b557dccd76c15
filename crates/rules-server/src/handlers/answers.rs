//! What the handlers that consult the edge's logic share: a thread to work on, and answers that Lambda can return.

use crate::rule::{REDIRECT, REWRITE};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use contract::ApiError;
use rules_api::models::{Finding, FindingCode, ImportResult};
use serde::Serialize;

/// Lambda returns at most 6 MB, with the headers.
pub const MAX_ANSWER_BYTES: usize = 5_900_000;

pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)
}

pub fn finding(edge::Finding { code, sk, other_sk, message }: edge::Finding) -> Finding {
    let code = match code {
        edge::FindingCode::Loop => FindingCode::Loop,
        edge::FindingCode::Chain => FindingCode::Chain,
        edge::FindingCode::Shadowed => FindingCode::Shadowed,
        edge::FindingCode::NeverMatches => FindingCode::NeverMatches,
        edge::FindingCode::Surprising => FindingCode::Surprising,
        edge::FindingCode::Unsafe => FindingCode::Unsafe,
        edge::FindingCode::BeyondEdgePage => FindingCode::BeyondEdgePage,
        edge::FindingCode::RejectedByCloudfront => FindingCode::RejectedByCloudfront,
        edge::FindingCode::Unchecked => FindingCode::Unchecked,
    };
    Finding { code, sk, other_sk, message }
}

/// Cuts the lists to what one answer holds. Rejected lines come first, as no other route gives them.
pub fn fitted(mut result: ImportResult) -> ImportResult {
    let mut room = MAX_ANSWER_BYTES;
    let lines = result.rejected.len();
    result.rejected.truncate(fitting(&result.rejected, &mut room));
    result.omitted = Some((lines - result.rejected.len()) as u32).filter(|count| *count > 0);
    let next = cut_between_rules(&mut result.findings, room).map(page_from);
    ImportResult { next_findings_page: next.or(result.next_findings_page), ..result }
}

/// Cuts findings to `room` bytes, between two rules. Gives the `sk` of the first rule that was cut.
pub fn cut_between_rules(findings: &mut Vec<Finding>, mut room: usize) -> Option<String> {
    let next = findings.get(fitting(findings, &mut room))?.sk.clone();
    findings.retain(|finding| finding.sk < next);
    Some(next)
}

/// How many of the first entries fit into `room`, which they use up.
fn fitting(entries: &[impl Serialize], room: &mut usize) -> usize {
    let fits = |entry: &_| {
        let text = serde_json::to_string(entry).unwrap_or_default();
        // Lambda gets the body as a JSON string, so these are escaped once more.
        let bytes = text.len() + text.matches(['"', '\\']).count() + ",".len();
        room.checked_sub(bytes).map(|left| *room = left)
    };
    entries.iter().map_while(fits).count()
}

/// The `page` that starts at this rule. A `#` would not survive being pasted into a URL.
pub fn page_from(sk: String) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(sk)
}

/// The `sk` that a `page` starts at, unless it is the first.
pub fn start_of(page: Option<String>) -> Result<Option<String>, ApiError> {
    let Some(page) = page.filter(|page| page != "first") else { return Ok(None) };
    let sk =
        BASE64_URL_SAFE_NO_PAD.decode(page).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let unknown = || ApiError::invalid("/page", "is no Next-Page that this route gave");
    sk.filter(|sk| sk.starts_with(REDIRECT) || sk.starts_with(REWRITE))
        .map(Some)
        .ok_or_else(unknown)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rules_api::models::RejectedLine;

    /// Three for each rule, and 12 MB once they are escaped twice.
    fn many_findings() -> Vec<Finding> {
        let numbered = |number: u32| Finding {
            code: FindingCode::Surprising,
            sk: format!("REDIRECT#{:05}", number / 3),
            other_sk: None,
            message: "\"".repeat(1_000),
        };
        (0..3_000).map(numbered).collect()
    }

    fn bytes_for_lambda(body: &impl Serialize) -> usize {
        serde_json::to_string(&serde_json::to_string(body).unwrap()).unwrap().len()
    }

    #[test]
    fn findings_are_cut_between_two_rules_and_go_on_at_the_next() {
        let mut findings = many_findings();
        let next = cut_between_rules(&mut findings, MAX_ANSWER_BYTES).unwrap();
        assert!((5_800_000..6_000_000).contains(&bytes_for_lambda(&findings)));
        assert_eq!(findings.len() % 3, 0);
        assert_eq!(next, many_findings()[findings.len()].sk);
        assert_eq!(start_of(Some(page_from(next.clone()))).unwrap(), Some(next));
        assert_eq!(cut_between_rules(&mut findings, MAX_ANSWER_BYTES), None);
    }

    #[test]
    fn an_import_drops_findings_before_rejected_lines_and_says_so() {
        for (message_bytes, all_lines_fit) in [(300, true), (1_000, false)] {
            let result = fitted(ImportResult {
                dry_run: None,
                created: 0,
                unchanged: 0,
                rejected: vec![
                    RejectedLine { line: 1, message: "x".repeat(message_bytes) };
                    10_000
                ],
                findings: many_findings(),
                omitted: None,
                next_findings_page: None,
            });
            assert!(bytes_for_lambda(&result) < 6_000_000);
            assert_eq!(result.omitted.is_none(), all_lines_fit);
            assert_eq!(result.rejected.len() as u32 + result.omitted.unwrap_or(0), 10_000);
            let first_dropped = many_findings().remove(result.findings.len()).sk;
            assert_eq!(start_of(result.next_findings_page).unwrap(), Some(first_dropped));
        }
    }
}
