use crate::support::*;
use edge::{Effect, NoteCode};
use serde_json::{Value, json};

fn location(rule: &Value, url: &str) -> String {
    match effect(rule, &get(url)) {
        Some(Effect::Redirect { location, .. }) => location,
        other => panic!("{other:?}"),
    }
}

fn fetched(template: Option<&str>, flag: Option<bool>, url: &str) -> String {
    let mut settings = json!({"pathAndQS": template, "useIncomingQueryString": flag});
    settings.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    match effect(&rewrite(1, &[], settings), &get(url)) {
        Some(Effect::Rewrite { path, query, .. }) => format!("{path} {query}"),
        other => panic!("{other:?}"),
    }
}

#[test]
fn captures_come_from_the_first_regex_that_finds_a_match() {
    for (conditions, expected) in [
        (vec![path("/*"), regex("/(a)"), regex("(b)")], "/a"),
        (vec![regex("a"), regex("(b)")], "/"),
        (vec![not(regex("(x)")), regex("(b)")], "/b"),
        (vec![not(regex("(x)"))], "/$1"),
        (vec![path("/a*")], "/$1"),
    ] {
        assert_eq!(location(&redirect(1, &conditions, "/$1"), "/ab"), expected, "{conditions:?}");
    }
}

#[test]
fn only_a_dollar_and_a_number_is_replaced() {
    for (pattern, template, url, expected) in [
        ("/(a)(x)?", "/$1-$2-$3-$10-$99999999999999999999999", "/a", "/a----"),
        ("/(.)(.)(.)(.)(.)(.)(.)(.)(.)(.)", "/$10$1", "/abcdefghij", "/ja"),
        ("/(?<n>a)", "/$0$01$&$<n>é$", "/a", "/$0$01$&$<n>é$"),
        ("/(a)", "/$$1", "/a", "/$a"),
        ("/(.*)/(.*)", "/$1", "/$2/b", "/$2"),
        ("/(caf.*)", "/$1", "/CAFé", "/CAF%C3%A9"),
    ] {
        assert_eq!(location(&redirect(1, &[regex(pattern)], template), url), expected);
    }
}

#[test]
fn a_redirect_appends_the_query_raw_and_only_if_told() {
    for (template, flag, url, expected) in [
        ("/b", json!(true), "/a?x=%41", "/b?x=%41"),
        ("/b?x=1", json!(true), "/a?x=2", "/b?x=1&x=2"),
        ("/b#top", json!(true), "/a?x=1", "/b#top?x=1"),
        ("/b", json!(true), "/a?", "/b"),
        ("/b", json!(false), "/a?x=1", "/b"),
        ("/b", Value::Null, "/a?x=1", "/b"),
    ] {
        let rule = with(redirect(1, &[], template), "useIncomingQueryString", flag);
        assert_eq!(location(&rule, url), expected);
    }
}

#[test]
fn a_rewrite_keeps_replaces_or_drops_the_query() {
    for (template, expected) in [
        (None, ["/a a=1", "/a a=1", "/a "]),
        (Some("/p"), ["/p a=1", "/p a=1", "/p "]),
        (Some("/p?x=1"), ["/p x=1", "/p x=1&a=1", "/p x=1"]),
        (Some("?x=1?"), ["/ x=1?", "/ x=1?&a=1", "/ x=1?"]),
        (Some(""), ["/a a=1", "/ a=1", "/a "]),
        (Some("p"), ["/p a=1", "/p a=1", "/p "]),
    ] {
        let found = [None, Some(true), Some(false)].map(|flag| fetched(template, flag, "/a?a=1"));
        assert_eq!(found, expected, "{template:?}");
    }
    assert_eq!(fetched(Some(""), Some(true), "/a"), "/a ");
}

#[test]
fn an_earlier_version_keeps_the_query_and_adds_no_slash() {
    let said = |settings: Value| {
        let trace = traced(&[rewrite(1, &[], settings)], get("/a?a=1"));
        notes(&trace, NoteCode::OtherVersion).concat()
    };
    assert_eq!(said(json!({"pathAndQS": "/p"})), "");
    let kept = said(json!({"pathAndQS": "/p", "useIncomingQueryString": false}));
    assert!(kept.contains("(5b811c39) would rewrite to /p?a=1 by REWRITE#00001."), "{kept}");
    assert!(said(json!({"pathAndQS": "index.html"})).contains("502"));
}

#[test]
fn an_origin_is_passed_on_with_its_protocol_resolved() {
    for (stored, sent) in
        [("http-only", "http"), ("https-only", "https"), ("match-viewer", "https"), ("x", "x")]
    {
        let origin = |protocol| json!({"custom": {"domainName": "o.example", "protocol": protocol, "port": 1}});
        let rule = rewrite(1, &[], json!({"origin": origin(stored)}));
        let effect = effect(&rule, &get("http://shop.example.org/a")).unwrap();
        let (origin, path, query) = (Some(origin(sent)), "/a".into(), String::new());
        assert_eq!(effect, Effect::Rewrite { origin, path, query });
    }
}

#[test]
fn a_trace_says_what_the_guard_would_do() {
    for (template, captured, verdict) in [
        ("/$1", "a", ""),
        ("/$1", "/other.example", "change //other.example to /other.example"),
        ("/$1", r"\other.example", "to /other.example"),
        ("/$1", "a b", "refuse"),
        ("$1", "", "refuse"),
        ("$1", "/a", ""),
        ("$1", "http://shop.example.org/a", ""),
        ("$1", "https://other.example/", "refuse"),
        ("$1", "javascript:x", "refuse"),
        ("https://www.example.org$1", "/a", ""),
        ("https://www.example.org$1", ".other.example", "refuse"),
        ("https://www.example.org$1", ":8443", "refuse"),
        ("https://$1www.example.org", "me@", "refuse"),
    ] {
        let rule = redirect(1, &[path("/"), header("x", "regex", "(.*)")], template);
        let trace = traced(&[rule], get("/").with_header("x", captured));
        let said = notes(&trace, NoteCode::OtherVersion).concat();
        assert!(
            said.contains(verdict) && said.is_empty() == verdict.is_empty(),
            "{captured}: {said}"
        );
    }
}
