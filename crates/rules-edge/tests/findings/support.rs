use edge::{Budget, Finding, HostRules, Request, Site, Trace};
use serde_json::{Value, json};

pub const HOST: &str = "shop.example.org";

pub fn condition(kind: &str, operator: &str, value: &str) -> Value {
    json!({ "matchType": kind, "matchOperator": operator, "matchValue": value })
}

/// A path, or a regex behind `~`, or a part of the path behind `%`.
pub fn source(text: &str) -> Value {
    match (text.strip_prefix('~'), text.strip_prefix('%')) {
        (Some(regex), _) => condition("regex", "regex", regex),
        (_, Some(part)) => condition("path", "contains", part),
        _ => condition("path", "equals", text),
    }
}

pub fn header(name: &str, operator: &str, value: &str) -> Value {
    let mut header = condition("header", operator, value);
    header["headerName"] = name.into();
    header
}

pub fn with(mut object: Value, flag: &str) -> Value {
    object[flag] = true.into();
    object
}

pub fn redirect_if(conditions: &[Value], target: &str) -> Value {
    json!({ "type": "erMatchRule", "matches": conditions, "statusCode": 301, "redirectURL": target })
}

pub fn redirect(from: &str, target: &str) -> Value {
    redirect_if(&[source(from)], target)
}

pub fn rewrite(from: &str, settings: Value) -> Value {
    json!({ "type": "frMatchRule", "matches": [source(from)], "forwardSettings": settings })
}

/// The rules as stored, with their positions as priorities.
pub fn stored(rules: &[Value]) -> Vec<Value> {
    let with_keys = |(number, mut rule): (usize, Value)| {
        let kind = if rule["type"] == "erMatchRule" { "REDIRECT" } else { "REWRITE" };
        (rule["pk"], rule["sk"]) = (HOST.into(), format!("{kind}#{number:05}").into());
        rule
    };
    rules.iter().cloned().enumerate().map(with_keys).collect()
}

pub fn host(rules: &[Value]) -> HostRules {
    HostRules::new(&stored(rules))
}

pub fn site(rules: &HostRules) -> Site<'_> {
    Site { host: HOST, rules, others: &[] }
}

pub fn findings_of(site: Site<'_>) -> Vec<Finding> {
    let answer = site.findings(None, &mut Budget::for_findings());
    assert_eq!(answer.unfinished_from, None);
    answer.findings
}

pub fn findings(rules: &[Value]) -> Vec<Finding> {
    findings_of(site(&host(rules)))
}

/// Such as `LOOP 0>1, LOOP 1>0`: the code, the rule's position, and the other rule's.
pub fn summary(findings: &[Finding]) -> String {
    let position =
        |sk: &str| format!("{:0>1}", sk.trim_start_matches(|c: char| !('1'..='9').contains(&c)));
    let line = |finding: &Finding| {
        let other = finding.other_sk.as_ref().map(|sk| format!(">{}", position(sk)));
        format!("{} {}{}", finding.code.as_ref(), position(&finding.sk), other.unwrap_or_default())
    };
    findings.iter().map(line).collect::<Vec<_>>().join(", ")
}

/// Asserts the findings, and that some message has the advice.
#[track_caller]
pub fn expect(rules: &[Value], expected: &str, advice: &str) {
    let found = findings(rules);
    assert_eq!(summary(&found), expected, "{} gave {found:#?}", json!(rules));
    assert!(
        found.is_empty() || found.iter().any(|finding| finding.message.contains(advice)),
        "{found:#?}"
    );
}

/// The texts that a message quotes.
pub fn quoted(finding: &Finding) -> Vec<&str> {
    finding.message.split('`').skip(1).step_by(2).collect()
}

pub fn trace(rules: &HostRules, url: &str) -> Option<Trace> {
    let request = Request::new(HOST, url).ok()?;
    Some(edge::trace(request, |host| (host == HOST).then_some(rules), &mut Budget::for_trace()))
}
