//! Flag, then environment, then file, then default.

mod formats;
mod placeholders;
mod profiles;
mod service_links;
mod tokens;

use crate::support::load_settings;
use realtime_statistic::settings::Settings;
use window::Span;

const SPRING_FILE: &str =
    "spring:\n  application:\n    name: realtime-statistic\ntimeInterval: 45\n";

fn load(
    flags: &[&str],
    environment: &[(&str, &str)],
    files: &[(&str, &str)],
) -> Result<Settings, String> {
    load_settings(flags, environment, directory_with(files).path())
        .map_err(|error| format!("{error:#}"))
}

fn directory_with(files: &[(&str, impl AsRef<[u8]>)]) -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = directory.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    directory
}

/// The directory that the settings name as the storage. It takes any text, so it shows how a value was read.
fn storage(settings: Result<Settings, String>) -> String {
    match settings.unwrap().storage {
        store::Storage::Directory { path, .. } => path.display().to_string(),
        other => panic!("{other} is no directory"),
    }
}

/// Tests write `hunter` in whatever must stay secret.
#[track_caller]
fn assert_refused(settings: Result<Settings, String>, cause: &str) {
    let Err(message) = settings else { panic!("it was not refused for {cause}") };
    assert!(message.contains(cause), "{cause} is not in: {message}");
    assert!(!message.contains("hunter"), "a secret is in: {message}");
}

#[track_caller]
fn assert_warned(settings: Result<Settings, String>, cause: &str) {
    let warnings = settings.unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{cause}: {warnings:?}");
    assert!(!warnings[0].contains("hunter"), "a secret is in: {warnings:?}");
}

#[test]
fn a_directory_is_synced_before_the_answer_unless_that_is_turned_off() {
    let is_synced = |settings: Result<Settings, String>| {
        matches!(settings.unwrap().storage, store::Storage::Directory { fsync: true, .. })
    };
    assert!(is_synced(load(&[], &[], &[])) && is_synced(load(&["--fsync"], &[], &[])));
    assert!(!is_synced(load(&["--fsync=false"], &[], &[])));
    assert!(!is_synced(load(&[], &[("RTS_FSYNC", "false")], &[])));
    assert!(!is_synced(load(&[], &[], &[("application.yml", "fsync: false")])));
    for storage in ["memory", "redis://127.0.0.1"] {
        load(&["--storage", storage], &[], &[]).unwrap();
        load(&["--storage", storage, "--fsync=false"], &[], &[]).unwrap();
        assert_refused(load(&["--storage", storage, "--fsync"], &[], &[]), "--fsync");
    }
}

#[test]
fn the_defaults_are_loopback_8080_and_a_minute() {
    let settings = load(&[], &[], &[]).unwrap();
    assert_eq!(
        (&*settings.host, settings.port, settings.window),
        ("127.0.0.1", 8080, Span::from_secs(60))
    );
}

#[test]
fn each_source_wins_over_the_next() {
    let file = [("application.yml", "server:\n  port: 1\n")];
    let port = |flags, environment| load(flags, environment, &file).unwrap().port;
    assert_eq!(port(&[], &[]), 1);
    assert_eq!(port(&[], &[("PORT", "2")]), 2);
    assert_eq!(port(&[], &[("PORT", "2"), ("RTS_PORT", "3")]), 3);
    assert_eq!(port(&["--port", "4"], &[("RTS_PORT", "3")]), 4);
}

#[test]
fn files_are_read_as_spring_boot_and_editors_write_them() {
    for file in [
        ("application.yml", SPRING_FILE),
        ("application.yaml", SPRING_FILE),
        ("application.yml", &format!("\u{feff}---\n{SPRING_FILE}").replace('\n', "\r\n")),
        (
            "application.yml",
            "spring.application.name: x\nserver:\n  # port: 1\ntime-interval: \"45s\" # short\n",
        ),
        (
            "application.properties",
            "# comment\nspring.application.name=realtime-statistic\ntimeInterval=45\n",
        ),
        ("application.properties", "\u{feff}TIME_INTERVAL : 45 \r\n"),
    ] {
        assert_eq!(load(&[], &[], &[file]).unwrap().window, Span::from_secs(45), "{file:?}");
    }
    assert!(load(&[], &[], &[("application.yml", "# nothing yet\n")]).is_ok());
}

#[test]
fn a_named_file_replaces_the_default_ones() {
    let files = [("application.yml", "nonsense: 1"), ("other.yml", SPRING_FILE)];
    assert_eq!(load(&["--config", "other.yml"], &[], &files).unwrap().window, Span::from_secs(45));
    assert!(load(&["--config", "absent.yml"], &[], &files).unwrap_err().contains("absent.yml"));
}

#[test]
fn a_mistake_stops_the_start_and_is_named() {
    let in_file = |text| load(&[], &[], &[("application.yml", text)]).unwrap_err();
    for (message, name) in [
        (in_file("timeIntervall: 60"), "timeIntervall"),
        (in_file("server:\n  prot: 80"), "server.prot"),
        (in_file("timeInterval: soon"), "timeInterval in"),
        (in_file("timeInterval: {}"), "timeInterval in"),
        (in_file("timeInterval=30"), "key: value"),
        (in_file("retention: 10s"), "at least the window"),
        (in_file("resolution: 2m"), "at most the window"),
        (in_file("memoryLimit: 512"), "give it a unit"),
        (in_file("storage: ~/data"), "in full"),
        (
            in_file("cors:\n  origins: [https://a.example, b.example/app]"),
            "value 2 is not an origin",
        ),
        (in_file("auth.jwt.issuer: https://id.example"), "--jwt-audience"),
        (in_file("auth.jwt.issuer: http://id.example"), "https"),
        (load(&["--storage", "memory", "--fsync"], &[], &[]).unwrap_err(), "--fsync"),
        (
            load(&[], &[("RTS_ADMIN_TOKEN", "")], &[]).unwrap_err(),
            "RTS_ADMIN_TOKEN: value 1 is empty",
        ),
        (load(&["--no-auth", "--read-token", "t"], &[], &[]).unwrap_err(), "--no-auth cannot"),
        (
            in_file("auth: {disabled: true, jwt: {issuer: 'https://id.example', audience: a}}"),
            "--no-auth cannot",
        ),
        (in_file("timeInterval:"), "timeInterval in"),
        (in_file("timeInterval: 1\ntime-interval: 2"), "twice"),
        (in_file("server: [\n"), "application.yml"),
        (load(&["--window", "0"], &[], &[]).unwrap_err(), "--window"),
        (load(&["--window", "9999d"], &[], &[]).unwrap_err(), "366d"),
        (load(&[], &[("RTS_PORT", "80800")], &[]).unwrap_err(), "RTS_PORT"),
    ] {
        assert!(message.contains(name), "{name} is not in: {message}");
    }
}

#[test]
fn a_switch_has_four_spellings_in_any_letter_case() {
    let demo = |text| load(&[], &[("RTS_DEMO", text)], &[]);
    for (on, off) in [("true", "False"), ("YES", "no"), ("On", "OFF"), ("1", "0")] {
        assert!(demo(on).unwrap().demo && !demo(off).unwrap().demo, "{on}, {off}");
    }
    for neither in ["", "y", "2"] {
        assert_refused(demo(neither), "is not a switch");
    }
}

#[test]
fn a_mistyped_variable_is_warned_of() {
    assert!(load(&[], &[("RTS_WINDW", "5")], &[]).unwrap().warnings[0].contains("RTS_WINDW"));
}

#[test]
fn retentions_follow_the_window_unless_set() {
    let retentions = |flags| {
        let stored = load(flags, &[], &[]).unwrap().given.or_defaults();
        (stored.config.retention.to_string(), stored.payments.id_retention.to_string())
    };
    assert_eq!(retentions(&["--window", "5m"]), ("5m".into(), "10m".into()));
    assert_eq!(retentions(&["--retention", "1h"]), ("1h".into(), "1h".into()));
    assert_eq!(retentions(&["--id-retention", "30"]), ("1m".into(), "30s".into()));
}

#[test]
fn a_total_that_could_outgrow_the_memory_limit_is_warned_of() {
    assert!(load(&["--retention", "24h"], &[], &[]).unwrap().warnings[0].contains("--resolution"));
    assert!(
        load(&["--retention", "24h", "--resolution", "1s"], &[], &[]).unwrap().warnings.is_empty()
    );
}

#[test]
fn until_a_stored_memory_limit_is_known_bodies_get_the_least() {
    for (flags, budget) in [(&[][..], 16 << 20), (&["--memory-limit", "1GiB"], 128 << 20)] {
        let mut settings = load(flags, &[], &[]).unwrap();
        settings.assume_least_memory();
        assert_eq!(settings.policy.limits.body_budget, budget);
    }
}

#[test]
fn tokens_show_in_no_message() {
    for url in [
        "reds://host?password=hunter2",
        "reds://host?password=a@hunter2",
        "reds://user:hunter2password=x@host",
        "reds://user:hunter2?@host",
    ] {
        let message = load(&["--storage", url], &[], &[]).unwrap_err();
        assert!(message.contains("--storage") && !message.contains("hunter"), "{message}");
    }
    assert!(!load(&["--read-token", "hunter 2"], &[], &[]).unwrap_err().contains("hunter"));
    assert!(
        !format!("{:?}", load(&["--read-token", "hunter2"], &[], &[]).unwrap()).contains("hunter")
    );
}

#[test]
fn having_no_credentials_beyond_loopback_is_warned_of() {
    let warning = |flags, address: &str| {
        load(flags, &[], &[]).unwrap().exposure_warning(address.parse().unwrap())
    };
    assert!(warning(&[], "0.0.0.0:8080").unwrap().starts_with("protected mode"));
    assert!(warning(&["--no-auth"], "0.0.0.0:8080").unwrap().starts_with("anyone"));
    assert!(warning(&["--cors-origin", "*"], "127.0.0.1:8080").unwrap().contains("any page"));
    assert_eq!(warning(&[], "127.0.0.1:8080"), None);
    assert_eq!(warning(&["--read-token", "t"], "0.0.0.0:8080"), None);
}
