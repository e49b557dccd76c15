//! Tokens with names.

use super::{assert_refused, assert_warned, load};
use contract::Secret;

#[test]
fn named_tokens_come_from_flags_a_variable_or_a_file() {
    let (old, new) = ("desk:operator:hunter:1", "desk:operator:hunter::2");
    let yaml = format!("auth:\n  tokens:\n    - {old}\n    - desk:operator:${{NEW}}\n");
    for settings in [
        load(&["--token", old, "--token", new], &[], &[]),
        load(&[], &[("RTS_TOKENS", &format!("{old}, {new}"))], &[]),
        load(&[], &[("NEW", "hunter::2")], &[("application.yml", &yaml)]),
        load(&[], &[], &[("application.properties", &format!("auth.tokens={old},{new}"))]),
    ] {
        let settings = settings.unwrap();
        assert_eq!(settings.warnings, [""; 0]);
        assert!(!format!("{:?}", settings.policy).contains("hunter"));
        let tokens = settings.policy.access.tokens.into_iter();
        let tokens: Vec<_> = tokens.map(|token| (token.name, token.role, token.secret)).collect();
        let expected = ["hunter:1", "hunter::2"]
            .map(|secret| (Some("desk".to_owned()), "operator", Secret::from(secret.to_owned())));
        assert_eq!(tokens, expected);
    }
}

#[test]
fn the_token_of_the_commands_is_no_token_of_the_service() {
    assert_warned(load(&[], &[("RTS_TOKEN", "hunter")], &[]), "RTS_TOKEN is no setting");
}

#[test]
fn a_faulty_token_is_refused_with_the_cause_and_without_any_of_its_text() {
    let named = |length| format!("{}:read:hunter-0123456789abcdef", "n".repeat(length));
    load(&["--token", &named(64)], &[], &[]).unwrap();
    for (tokens, cause) in [
        ("", "value 1 is empty"),
        ("hunter", "is not NAME:ROLE:SECRET"),
        ("admin:hunter", "is not NAME:ROLE:SECRET"),
        ("desk:read:hunter,hunter", "value 2 is not NAME:ROLE:SECRET"),
        (":read:hunter", "empty name"),
        ("desk::hunter", "empty role"),
        ("hunter:read:", "empty secret"),
        ("desk:boss:hunter", "unknown role"),
        ("desk:hunter:admin", "unknown role"),
        ("admin:hunter:desk", "unknown role"),
        ("hunter-0123456789abcdef:admin:desk", "swapped"),
        (&named(65), "over 64 characters"),
        ("hunter+:admin:desk", "other characters"),
        ("front desk:read:hunter", "has a space"),
        ("anonymous:read:hunter", "reserved name"),
        ("System:read:hunter", "reserved name"),
        ("ada:read:hunter,bob:read:hunter", "under another name"),
        ("ada:read:hunter,ada:admin:hunter", "with the role admin"),
        ("hunter:read:hunter", "also a secret"),
        ("ada:read:hunter,hunter:read:other", "value 2 has a name that is also a secret"),
    ] {
        assert_refused(load(&["--token", tokens], &[], &[]), cause);
        assert_refused(load(&[], &[("RTS_TOKENS", tokens)], &[]), "RTS_TOKENS: value");
    }
    assert_refused(load(&["--token", "ada:read:hunter", "--no-auth"], &[], &[]), "--no-auth");
}

#[test]
fn a_named_secret_may_be_given_without_its_name_only_in_the_same_role() {
    let with = |flag| load(&["--token", "desk:operator:hunter", flag, "hunter"], &[], &[]);
    with("--operator-token").unwrap();
    assert_refused(with("--admin-token"), "with the role admin");
    assert_refused(with("--read-token"), "with the role read");
}
