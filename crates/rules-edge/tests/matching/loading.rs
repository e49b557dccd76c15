use crate::support::*;
use edge::{Budget, HostRules, Kind, NoteCode, Outcome, PAGE_BYTES, item_bytes};
use serde_json::{Value, json};

fn any_rewrite() -> Value {
    rewrite(0, &[], json!({"pathAndQS": "/index.html"}))
}

#[test]
fn the_lowest_redirect_whose_conditions_all_hold_wins_and_then_a_rewrite() {
    let rules = [
        any_rewrite(),
        redirect(10, &[path("/a*")], "/x"),
        redirect(9, &[path("/a*"), path("*b")], "/x"),
        json!({"pk": HOST, "sk": "HOST"}),
    ];
    assert_eq!(winner(&rules, &get("/ab")), "REDIRECT#00009");
    assert_eq!(winner(&rules, &get("/a")), "REDIRECT#00010");
    assert_eq!(winner(&rules, &get("/b")), "REWRITE#00000");
    assert_eq!(winner(&rules[1..], &get("/b")), "");
}

#[test]
fn only_the_boolean_true_disables() {
    for (flag, applies) in
        [(json!(true), false), (json!(false), true), (json!("true"), true), (json!(1), true)]
    {
        let rule = with(redirect(1, &[], "/x"), "disabled", flag);
        assert_eq!(!winner(&[rule], &get("/")).is_empty(), applies);
    }
}

#[test]
fn a_draft_takes_its_place_and_replaces_what_is_there() {
    let stored = [redirect(1, &[path("/a")], "/x"), redirect(3, &[], "/x")];
    let drafts = [redirect(1, &[path("/b")], "/x"), redirect(2, &[path("/c")], "/x")];
    let all = [stored, drafts].concat();
    let found = ["/a", "/b", "/c"].map(|url| winner(&all, &get(url)));
    assert_eq!(found, ["REDIRECT#00003", "REDIRECT#00001", "REDIRECT#00002"]);
    let second = HostRules::new(&all).rules(Kind::Redirect)[1].clone();
    assert_eq!([&second.sk, &second.conditions[0].value], ["REDIRECT#00002", "/c"]);
}

#[test]
fn redirects_by_country_come_after_the_others() {
    let (german, request) = (when("country", "equals", "DE"), get("/").with_country("DE"));
    let by_country = redirect(1, &[path("/"), german.clone()], "https://de.example/");
    assert_eq!(winner(&[by_country.clone(), redirect(2, &[], "/x")], &request), "REDIRECT#00002");
    assert_eq!(differing(std::slice::from_ref(&by_country), request.clone()), ["5b811c39"]);
    let trace = traced(&[by_country, any_rewrite()], request.clone());
    assert_eq!(trace.outcome, Outcome::Redirect);
    assert!(notes(&trace, NoteCode::Uncertain)[0].starts_with("REWRITE#00000 matches too"));

    for other in
        [header("x", "equals", "*"), when("cookie", "equals", "*"), when("protocol", "equals", "*")]
    {
        let both = [german.clone(), other];
        let rules = [redirect(1, &both, "/x"), rewrite(1, &both, json!({"pathAndQS": "/x"}))];
        assert_eq!(winner(&rules, &request), "REWRITE#00001");
    }
}

#[test]
fn an_item_is_as_large_as_aws_says() {
    for (value, bytes) in [
        (json!("é"), 2),
        (json!(null), 1),
        (json!(true), 1),
        (json!(301), 3),
        (json!(1000), 2),
        (json!(-0.012), 2),
        (json!([]), 3),
        (json!(["ab", {"c": false}]), 3 + (1 + 2) + (1 + 3 + (1 + 1 + 1))),
    ] {
        assert_eq!(item_bytes(&json!({"name": value})), 4 + bytes, "{value}");
    }
}

#[test]
fn rules_beyond_the_first_page_of_their_kind_do_not_exist() {
    let filler = |priority: usize, bytes: usize| {
        let rule = with(with(redirect(priority, &[], "/x"), "disabled", true), "comment", "");
        let padding = "x".repeat(bytes - item_bytes(&rule));
        with(rule, "comment", padding)
    };
    let items = |spare: usize| {
        let mut items: Vec<Value> = (0..3).map(|it| filler(it, PAGE_BYTES / 4)).collect();
        items.extend([
            filler(3, PAGE_BYTES / 4 - spare),
            redirect(4, &[path("/a")], "/b"),
            any_rewrite(),
        ]);
        items
    };
    assert_eq!(winner(&items(1), &get("/a")), "REDIRECT#00004");
    let full = items(0);
    let trace = traced(&full, get("/a"));
    assert_eq!(trace.outcome, Outcome::Rewrite);
    assert_eq!(trace.notes[0].code, NoteCode::BeyondEdgePage);
    assert_eq!(trace.notes[0].sk.as_deref(), Some("REDIRECT#00004"));
    assert_eq!(traced(&full, get("/c")).notes, []);
    assert_eq!(HostRules::new(&full).beyond_page(Kind::Redirect).len(), 1);
    assert!(HostRules::unpaged(&full).beyond_page(Kind::Redirect).is_empty());
}

#[test]
fn an_item_that_is_no_rule_is_skipped_with_a_note() {
    let sound = || redirect(1, &[], "/x");
    for (item, cause) in [
        (with(sound(), "type", "frMatchRule"), "type"),
        (with(sound(), "statusCode", 200), "statusCode"),
        (with(sound(), "redirectURL", 7), "redirectURL"),
        (with(sound(), "matches", json!([7])), "matchType"),
        (with(sound(), "matches", json!([when("path", "startsWith", "/")])), "matchOperator"),
        (with(sound(), "matches", json!([with(path(""), "matchValue", 7)])), "matchValue"),
        (rewrite(1, &[], json!("x")), "forwardSettings"),
        (rewrite(1, &[], json!({"origin": "x"})), "origin"),
        (rewrite(1, &[], json!({"pathAndQS": []})), "pathAndQS"),
    ] {
        let trace = traced(&[item, rewrite(2, &[], json!({}))], get("/"));
        assert_eq!(trace.steps[0].sk, "REWRITE#00002");
        assert!(notes(&trace, NoteCode::UnreadableRule)[0].contains(cause), "{cause}");
    }
    let odd = [json!(7), json!({"sk": 7}), with(sound(), "statusCode", "302")];
    assert_eq!(winner(&odd, &get("/")), "REDIRECT#00001");
}

#[test]
fn a_request_passes_unchanged_once_the_edge_fails() {
    let broken = with(redirect(2, &[], "/x"), "matches", Value::Null);
    let rules = [redirect(1, &[path("/a")], "/x"), broken, redirect(3, &[], "/x")];
    assert_eq!(winner(&rules, &get("/a")), "REDIRECT#00001");
    let trace = traced(&rules, get("/b"));
    assert_eq!(trace.outcome, Outcome::Pass);
    assert!(notes(&trace, NoteCode::UnreadableRule)[0].contains("no later rule"));
}

#[test]
fn the_index_picks_out_one_rule_of_any_common_shape() {
    for (operator, shape) in [
        ("equals", "/shop/en/page-N.html"),
        ("equals", "/old-N /shop/*/page-N.*"),
        ("contains", "page-N."),
        ("regex", r"^/shop/(en|de)/page-N\.html$"),
        ("regex", r"^/x-N$|/page-N\.(.*)"),
        ("regex", r"^https://shop\.example\.org/shop/en/page-N\.html$"),
    ] {
        let condition = |n: usize| when("path", operator, &shape.replace('N', &n.to_string()));
        let items: Vec<Value> = (0..300).map(|n| redirect(n, &[condition(n)], "/x")).collect();
        let (rules, request) = (HostRules::new(&items), get("/shop/en/Page-123.html"));
        let found: Vec<&str> =
            rules.candidates(Kind::Redirect, &request).map(|it| &*it.sk).collect();
        assert_eq!(found, ["REDIRECT#00123"], "{shape}");
    }
}

#[test]
fn literals_that_overlap_everywhere_hide_no_rule() {
    let nested = (1..50).map(|n| redirect(n, &[when("path", "contains", &"a".repeat(n))], "/x"));
    let rules: Vec<Value> = nested.chain([redirect(0, &[path("*z")], "/x")]).collect();
    assert_eq!(winner(&rules, &get(&format!("/{}z", "a".repeat(500)))), "REDIRECT#00000");
}

#[test]
fn a_common_ending_leaves_the_index_as_selective() {
    let pages = (0..300).map(|n| redirect(n, &[path(&format!("/p-{n}/index.html"))], "/x"));
    let endings =
        [(300, "*.html"), (301, "*/index.html")].map(|(n, it)| redirect(n, &[path(it)], "/x"));
    let rules = HostRules::new(&pages.chain(endings).collect::<Vec<_>>());
    assert_eq!(rules.candidates(Kind::Redirect, &get("/p-7/index.html")).count(), 3);
}

#[test]
fn the_index_never_hides_a_rule_that_matches() {
    let plain = ["/", "/", "a", "B", "*", "*", "?", " ", "\u{212a}"];
    let patterns = [
        "/",
        "a",
        "B",
        "k",
        "^",
        "$",
        "|",
        "(a|/)",
        "(/a)",
        "?",
        "*",
        ".",
        r"\?",
        "(?!a)",
        "^https://.*g",
    ];
    let mut matched = 0;
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = |parts: &[&str]| -> String {
            (0..random.usize(1..5)).map(|_| parts[random.usize(..parts.len())]).collect()
        };
        let mut items = vec![];
        for n in 0..120 {
            let operator = ["equals", "contains", "regex", "regex", "notEquals"][n % 5];
            let value = text(if operator == "regex" { &patterns } else { &plain });
            let condition = with(when("path", operator, &value), "caseSensitive", n % 3 == 0);
            items.push(redirect(n, &[with(condition, "negate", n % 11 == 0)], "/x"));
        }
        let rules = HostRules::new(&items);
        for _ in 0..30 {
            let request = get(&format!("/{}", text(&["", "/", "a", "A", "b", "B", "k", "?"])));
            let matches =
                |rule: &&edge::Rule| rule.matches(&request, &mut Budget::for_trace()).unwrap();
            let all: Vec<_> =
                rules.rules(Kind::Redirect).iter().filter(matches).map(|it| &it.sk).collect();
            let found: Vec<_> = rules
                .candidates(Kind::Redirect, &request)
                .filter(matches)
                .map(|it| &it.sk)
                .collect();
            assert_eq!(found, all, "seed {seed}, {}", request.url());
            matched += all.len();
        }
    }
    assert!(matched > 10_000, "{matched}");
}
