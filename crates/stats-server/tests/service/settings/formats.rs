//! YAML and .properties, as people save and type them.

use super::{assert_refused, assert_warned, directory_with, load, storage};
use crate::support::load_settings;
use realtime_statistic::settings::Settings;
use window::Span;

fn saved(name: &str, content: impl AsRef<[u8]>) -> Result<Settings, String> {
    load_settings(&[], &[], directory_with(&[(name, content)]).path())
        .map_err(|error| format!("{error:#}"))
}

fn yaml(text: &str) -> Result<Settings, String> {
    saved("application.yml", text)
}

fn properties(text: &str) -> Result<Settings, String> {
    saved("application.properties", text)
}

#[test]
fn a_yaml_scalar_keeps_its_text() {
    for text in
        ["0123", "1e5", "0x1F", "0o17", "+5", "1.10", "True", ".inf", "123456789012345678901234"]
    {
        for written in [text, &format!("[{text}]"), &format!("!!str {text}")] {
            assert_eq!(storage(yaml(&format!("storage: {written}"))), text);
        }
    }
    assert_warned(yaml("redis.prefix: 007"), "read 007 as 7");
    assert_eq!(yaml("redis.prefix: '007'\nauth.readToken: 007").unwrap().warnings, [""; 0]);
}

#[test]
fn a_number_may_be_written_in_any_way_that_yaml_has() {
    let settings =
        yaml("timeInterval: &w 45.0\nidRetention: *w\nmemoryLimit: 1e9\nserver.port: 0x50")
            .unwrap();
    assert_eq!([settings.window, settings.given.id_retention.unwrap()], [Span::from_secs(45); 2]);
    assert_eq!((settings.engine.memory_limit, settings.port), (1_000_000_000, 80));
}

#[test]
fn an_encoding_is_read_or_named() {
    let text = "# Größe\r\nstorage: Köln\r\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    for name in ["application.yml", "application.properties"] {
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(storage(saved(name, utf16(&format!("\u{feff}{text}"), bytes))), "Köln");
            assert_refused(saved(name, utf16(text, bytes)), "save it as UTF-8");
        }
        assert_eq!(storage(saved(name, text.replace('\n', ""))), "Köln");
        assert_eq!(storage(saved(name, "demo: off\n\u{feff}storage: x\n\0\0")), "x");
        assert_eq!(storage(saved(name, b"# Gr\xf6\xdfe\nstorage: x")), "x");
        assert_refused(saved(name, b"storage: K\xf6ln"), "not UTF-8");
        assert_refused(saved(name, "#".repeat((1 << 20) + 1)), "1 MiB");
    }
}

#[test]
fn properties_follow_the_rules_of_java() {
    for (text, read) in [
        ("\tstorage\t=\tmy data \t", "my data"),
        ("storage my#data", "my#data"),
        ("storage = #data", "#data"),
        ("storage=my \\#data", "my #data"),
        ("# C:\\users\\\nstorage=C\\:\\\\data", "C:\\data"),
        ("storage=K\\u00f6ln", "Köln"),
        ("storage=a\\\n   b\\", "ab"),
        ("demo=off\n# -----\nstorage=x", "x"),
    ] {
        assert_eq!(storage(properties(text)), read, "{text}");
    }
    assert_eq!(properties("server.address=[::1]").unwrap().host, "::1");
}

#[test]
fn properties_typed_like_another_format_are_refused() {
    for (text, cause) in [
        ("auth.adminToken=\"hunter2\"", "in quotes"),
        ("auth.adminToken='hunter2'", "in quotes"),
        ("auth.adminToken=[hunter2, hunter3]", "in brackets"),
        ("storage=memory # for now", "its own line"),
        ("storage= # to do", "its own line"),
        ("storage=C:\\data", "single backslash"),
        ("storage=C:\\users", "write \\\\"),
        ("auth.adminToken=\\${hunter2}", "single backslash"),
        ("storage=data\\\nauth.adminToken=hunter2", "end of line 1"),
        ("auth.adminToken=abc\nhunter2==", "line 2: unknown key without a value"),
        ("storage=a\n\nstorage=b", "twice, on lines 1 and 3"),
        ("cors.origins=*\ncors.origins[0]=*", "twice"),
    ] {
        assert_refused(properties(text), cause);
    }
    load(&["--storage", "memory"], &[], &[("application.properties", "storage=\"x\"")]).unwrap();
}

#[test]
fn yaml_that_would_be_misread_is_refused() {
    let aliases = format!("a: &a {}\nb: [{}]", "x".repeat(2_000), "*a,".repeat(1_000));
    for (text, cause) in [
        ("auth:\n  adminToken:hunter2", "a space after the colon"),
        ("auth: {adminToken:hunter2}", "without a value"),
        ("auth:\n  adminToken:\u{a0}hunter2", "no-break space"),
        ("auth:\n\u{a0}\u{a0}adminToken: hunter2", "no-break space"),
        ("auth.adminToken:\u{a0}hunter2", "no-break space"),
        ("auth:\n\tadminToken: hunter2", "not tabs"),
        ("auth.adminToken: !secret hunter2", "YAML tag"),
        ("auth.adminToken: *hunter2", "in quotes"),
        ("auth.adminToken: {{ hunter2 }}", "template"),
        ("auth.adminToken:\n  - name: hunter2", "not one value"),
        ("auth.adminToken: ~", "is empty"),
        ("auth:\n  adminToken: hunter2\nauth:\n  adminToken: hunter3", "twice, on lines 2 and 4"),
        ("storage: \"C:\\temp\"", "invisible character"),
        ("storage: memory\u{200b}", "invisible character"),
        ("storage: “memory”", "typographic quotes"),
        ("storage: x\n---\n- hunter2", "line 3"),
        ("redis: &r {prefix: x}\nauth: *r", "auth.prefix"),
        (&"{a: ".repeat(200), "nested over 32 levels"),
        (&format!("{}: 1", "a".repeat(257)), "256 bytes"),
        (&aliases, "1 MiB"),
    ] {
        assert_refused(yaml(text), cause);
    }
    assert_refused(saved("application.yml/x", ""), "a directory");
}
