//! `${NAME}` and `${NAME:default}`.

use super::{assert_refused, assert_warned, directory_with, load, storage};
use crate::support::{Process, binary};
use realtime_statistic::settings::Settings;
use window::Span;

const FILE: &str = "server:\n  port: ${PORT:8080}\ntimeInterval: ${WINDOW:60}\nauth:\n  adminToken: ${ADMIN_TOKEN}\n";
const ENVIRONMENT: [(&str, &str); 8] = [
    ("A", "a"),
    ("EMPTY", ""),
    ("ADMIN_TOKEN", "t"),
    ("DATA_HOMEDIR", "home"),
    ("DIR_a", "nested"),
    ("LITERAL", "x${A}$A"),
    ("MOUNTED", "m\n"),
    ("lower_case", "hunter2"),
];

/// Loads `value` as the storage, from each format.
fn in_each_format(value: &str) -> [Result<Settings, String>; 2] {
    let properties = format!("storage={}", value.replace('\\', "\\\\"));
    [("application.yml", format!("storage: '{value}'")), ("application.properties", properties)]
        .map(|(name, text)| load(&[], &ENVIRONMENT, &[(name, &text)]))
}

fn yaml(environment: &[(&str, &str)], text: &str) -> Result<Settings, String> {
    load(&[], environment, &[("application.yml", text)])
}

#[test]
fn the_binary_takes_the_secret_and_not_the_placeholder() {
    let directory = directory_with(&[("application.yml", FILE)]);
    let process = Process::start(
        binary(directory.path()).args(["--storage", "memory"]).env("ADMIN_TOKEN", "hunter2"),
    );
    let delete =
        |token| process.client.send("DELETE", "/transactions", &[("authorization", token)], b"");
    delete("Bearer ${ADMIN_TOKEN}").expect(401);
    delete("Bearer hunter2").expect(204);
    let log = process.kill();
    assert!(log.contains("read settings from application.yml") && !log.contains("hunter"), "{log}");
}

#[test]
fn placeholders_are_filled_in_each_format() {
    for (written, filled) in [
        ("${A}", "a"),
        ("${ A :x}", "a"),
        ("${NONE:x}", "x"),
        ("x${NONE:}", "x"),
        ("x${EMPTY:y}", "x"),
        ("${NONE:c:/x:y}", "c:/x:y"),
        ("${NONE:{x}y}", "{x}y"),
        ("${A}/${A}-${NONE:é}", "a/a-é"),
        ("${NONE:${NEITHER:${A}}}", "a"),
        ("${A:${NONE}}", "a"),
        ("${A:#{null}}", "a"),
        ("@pass@", "@pass@"),
        ("${DIR_${A}}", "nested"),
        ("${admin.token}${admin-token}", "tt"),
        ("${data.home-dir}${data.homeDir}", "homehome"),
        ("${MOUNTED}/x", "m/x"),
        ("${LITERAL}", "x${A}$A"),
        ("${STORAGE:x}", "x"),
        ("\\${A}${A}", "${A}a"),
        ("pa$$w0rd$X9", "pa$$w0rd$X9"),
        ("$ecret", "$ecret"),
        ("pass${word", "pass${word"),
    ] {
        assert_eq!(in_each_format(written).map(storage), [filled, filled], "{written}");
    }
    let redis = yaml(&[], "storage: ${REDIS_URL:redis://127.0.0.1:6379/1}").unwrap();
    assert!(matches!(redis.storage, store::Storage::Valkey(_)));
}

#[test]
fn what_cannot_be_filled_is_named() {
    let deep = format!("{}x{}", "${N:".repeat(17), "}".repeat(17));
    for (written, cause) in [
        ("redis://:hunter2@${HOST}", "${HOST} is not set"),
        ("${NONE:${NEITHER}}", "${NEITHER} is not set"),
        ("${NONE|hunter2}", "is not set"),
        ("${X_${lower_case}}", "is not set"),
        ("${A", "without its }"),
        ("${storage}", "refers to itself"),
        ("${A:-hunter2}", "only a colon"),
        ("${NONE:?hunter2}", "only a colon"),
        ("$REDIS_URL", "$NAME"),
        ("$lower_case", "$NAME"),
        ("redis://:$PASSWORD@host", "$NAME"),
        ("$(REDIS_URL)", "$(NAME)"),
        ("%APPDATA%\\data", "%NAME%"),
        ("{{ .Values.storage }}", "template"),
        ("ENC(hunter2)", "Jasypt"),
        ("@admin.token@", "Maven"),
        ("@TOKEN@", "@NAME@"),
        ("<REDIS_URL>", "<NAME>"),
        ("$${A}", "another tool's escape"),
        ("${NONE:null}", "${NONE} is not set, and its default stands for no value"),
        ("${NONE:#{null}}", "stands for no value"),
        ("${NONE:${NEITHER:NULL}}", "stands for no value"),
        ("${NONE:\"hunter2\"}", "default is in quotes"),
        ("${NONE:ENC(hunter2)}", "Jasypt"),
        ("${env:REDIS_URL}", "${env:…}"),
        ("${file:/run/secrets/url}", "${file:…}"),
        ("${random.uuid:x}", "${random.uuid} is not supported"),
        ("C:\\data\\${A}", "write / instead"),
        ("reds://${lower_case}", "filled from ${lower_case}"),
        (&deep, "16 deep"),
        (&"${A}".repeat(1_001), "1000 placeholders"),
    ] {
        for settings in in_each_format(written) {
            assert_refused(settings.clone(), "storage in");
            assert_refused(settings, cause);
        }
    }
    assert_refused(yaml(&[("BIG", &"x".repeat(600_000))], "storage: ${BIG}${BIG}"), "1 MiB");
}

#[test]
fn an_unset_placeholder_matters_only_if_nothing_overrides_it() {
    let file = ("application.yml", FILE);
    assert_refused(load(&[], &[], &[file]), "line 5: ${ADMIN_TOKEN} is not set");
    assert_refused(load(&[], &[("ADMIN_TOKEN", "")], &[file]), "is empty");
    load(&["--admin-token", "t"], &[], &[file]).unwrap();
    load(&[], &[("RTS_ADMIN_TOKEN", "t")], &[file]).unwrap();
    load(&[], &[], &[file, ("config/application.yml", "auth.adminToken: t")]).unwrap();
    load(&["--demo"], &[], &[("application.yml", "storage: ${REDIS_URL}")]).unwrap();
}

#[test]
fn placeholders_are_filled_in_lists() {
    let environment = [("A", "https://a.example"), ("MORE", "https://b.example,https://c.example")];
    for file in [
        ("application.yml", "cors:\n  origins:\n    - ${A}\n    - ${MORE}"),
        ("application.yml", "cors.origins: [\"${A}\", '${MORE}']"),
        ("application.properties", "cors.origins=${A}, \\\n  ${MORE}"),
        ("application.properties", "cors.origins[1]=${MORE}\ncors.origins[0]=${A}"),
    ] {
        let origins = load(&[], &environment, &[file]).unwrap().policy.cors_origins;
        assert_eq!(origins, ["https://a.example", "https://b.example", "https://c.example"]);
    }
    assert_refused(yaml(&environment, "cors.origins: [${A}, ${MORE}]"), "in quotes");
}

#[test]
fn a_placeholder_may_refer_to_another_key() {
    let file = [("application.yml", "timeInterval: 5m\nidRetention: ${time-interval}")];
    let seconds = |flags| load(flags, &[], &file).unwrap().given.id_retention.unwrap();
    assert_eq!(seconds(&[]), Span::from_secs(300));
    assert_eq!(seconds(&["--window", "20"]), Span::from_secs(20));

    let own_keys = "app:\n  home: /srv/${spring.application.name}\nspring.application.name: s\nstorage: ${app.home}/x";
    assert_eq!(storage(yaml(&[], own_keys)), "/srv/s/x");
    assert_eq!(storage(yaml(&[("APP_HOME", "/opt")], own_keys)), "/opt/x");
    assert_eq!(storage(yaml(&[("S", "b")], "dirs: {a: x, b: y}\nstorage: ${dirs.${S}}")), "y");
    assert_refused(yaml(&[], "a: ${b}\nb: ${a}\nstorage: ${a}"), "refers to itself");
}

#[test]
fn a_misplaced_key_is_not_excused_by_a_placeholder_of_a_like_name() {
    for text in [
        "adminToken: ${ADMIN_TOKEN}",
        "adminToken: ${admin-token}",
        "adminToken: hunter2\nauth.readToken: ${ADMIN_TOKEN}",
    ] {
        assert_refused(yaml(&ENVIRONMENT, text), "unknown key \"adminToken\"");
    }
}

#[test]
fn flags_and_variables_stay_as_they_are() {
    let from_flag = load(&["--storage", "${A}"], &ENVIRONMENT, &[]);
    assert_warned(from_flag.clone(), "--storage has a ${…}");
    assert_eq!(storage(from_flag), "${A}");
    for (text, warning) in [
        ("$HOME", "RTS_STORAGE has what looks like a variable"),
        ("\"hunter2\"", "RTS_STORAGE is in quotes"),
        ("'hunter2'", "RTS_STORAGE is in quotes"),
    ] {
        let from_variable = load(&[], &[("RTS_STORAGE", text)], &[]);
        assert_warned(from_variable.clone(), warning);
        assert_eq!(storage(from_variable), text);
    }
}
