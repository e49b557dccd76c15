//! An issuer whose certificate comes from a private authority.

use super::{SigningKey, read};
use crate::support::{Process, binary, eventually, free_port, load_settings};
use jsonwebtoken::get_current_timestamp;
use serde_json::json;
use std::fs;
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// Serves the files of a directory over TLS, with a certificate signed by `ca.pem`.
struct TlsIssuer {
    url: String,
    child: Child,
}

fn openssl(directory: &Path, words: &str) -> Command {
    let mut command = Command::new("openssl");
    command.args(words.split_whitespace()).current_dir(directory);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Writes `{name}.pem` and `{name}.key`.
pub fn certify(directory: &Path, name: &str, options: &str) {
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
         -keyout {name}.key -out {name}.pem {options}"
    );
    assert!(openssl(directory, &request).status().expect("install openssl").success());
}

impl TlsIssuer {
    fn start(directory: &Path, key: &SigningKey) -> Self {
        certify(directory, "ca", "");
        let signed = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        certify(directory, "issuer", signed);
        let address = format!("127.0.0.1:{}", free_port());
        let url = format!("https://{address}");
        fs::create_dir(directory.join(".well-known")).unwrap();
        for (path, document) in [
            (".well-known/openid-configuration", json!({ "jwks_uri": format!("{url}/keys") })),
            ("keys", json!({ "keys": [key.public()] })),
        ] {
            fs::write(directory.join(path), document.to_string()).unwrap();
        }
        let serve = format!("s_server -WWW -accept {address} -cert issuer.pem -key issuer.key");
        let issuer = Self { url, child: openssl(directory, &serve).spawn().unwrap() };
        eventually("it listens", || TcpStream::connect(&address).is_ok());
        issuer
    }
}

impl Drop for TlsIssuer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
#[ignore = "needs openssl"]
fn it_is_trusted_only_with_its_authority_however_that_file_was_saved() {
    let (directory, key) = (tempfile::tempdir().unwrap(), SigningKey::elliptic("a"));
    let directory = directory.path();
    let issuer = TlsIssuer::start(directory, &key);
    let token = key.sign(&json!({ "iss": issuer.url, "aud": "stats", "exp": get_current_timestamp() + 600, "scope": "statistics/read" }));
    let start = |flags: &[&str]| {
        let common =
            ["--storage", "memory", "--jwt-issuer", &issuer.url, "--jwt-audience", "stats"];
        Process::start(binary(directory).args(common).args(flags))
    };

    certify(directory, "other", "");
    for flags in [&[][..], &["--jwt-ca-file", "other.pem"]] {
        let service = start(flags);
        read(&service.client, &token).expect_error(503, "STORAGE_UNAVAILABLE");
        let log = service.kill();
        assert!(log.contains("UnknownIssuer"), "{log}");
    }

    let [ca, other] =
        ["ca.pem", "other.pem"].map(|name| fs::read_to_string(directory.join(name)).unwrap());
    let windows = format!("\u{feff}{}", ca.replace('\n', "\r\n"));
    for saved in [
        ca.clone().into_bytes(),
        format!("# A bundle\n{other}\n{ca}").into_bytes(),
        ca.lines().flat_map(|line| ["    ", line, "\n"]).collect::<String>().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
    ] {
        fs::write(directory.join("saved.pem"), saved).unwrap();
        read(&start(&["--jwt-ca-file", "saved.pem"]).client, &token).expect(200);
    }
    fs::write(directory.join("application.properties"), "auth.jwt.caFile=ca.pem").unwrap();
    read(&start(&[]).client, &token).expect(200);
}

#[test]
fn a_file_of_authorities_that_cannot_be_used_stops_the_start() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("ca.pem");
    let refusal = |flag| {
        let settings = load_settings(&[flag, file.to_str().unwrap()], &[], directory.path());
        settings.unwrap_err().to_string()
    };
    let block = |kind, body| format!("-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n");
    assert!(refusal("--jwt-ca-file").contains("cannot be read"));
    for (contents, cause) in [
        (String::new(), "holds no certificate"),
        (block("PRIVATE KEY", "AAAA"), "holds no certificate"),
        (block("CERTIFICATE REQUEST", "AAAA"), "holds no certificate"),
        (block("CERTIFICATE", "not base64!"), "damaged"),
        ("-----BEGIN CERTIFICATE-----\nAAAA\n".into(), "damaged"),
        (" ".repeat((4 << 20) + 1), "too large"),
    ] {
        fs::write(&file, contents).unwrap();
        for flag in ["--jwt-ca-file", "--redis-ca-file"] {
            let said = refusal(flag);
            assert!(said.contains(flag) && said.contains(cause), "{said}");
        }
    }
    fs::write(&file, block("CERTIFICATE", "AAAA")).unwrap();
    assert!(refusal("--jwt-ca-file").contains("need --jwt-issuer"));
}
