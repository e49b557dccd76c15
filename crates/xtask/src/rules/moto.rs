//! moto, which plays AWS on loopback.

use crate::server::{Server, free_port};
use crate::tools;
use anyhow::{Result, bail};
use serde_json::{Value, json};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;
use xshell::Shell;

pub const REGION: &str = "eu-west-1";

pub struct Moto {
    pub server: Server,
}

impl Moto {
    pub fn start(sh: &Shell) -> Result<Self> {
        let (program, port) = (tools::moto(sh)?, free_port()?);
        let log = std::fs::File::create(tools::target_dir(sh).join("moto.log"))?;
        let mut command = Command::new(program);
        command
            .args(["--host", "127.0.0.1", "--port", &port.to_string()])
            .env("AWS_EC2_METADATA_DISABLED", "true");
        let url = format!("http://127.0.0.1:{port}");
        let server = Server::spawn(command.stdout(Stdio::null()).stderr(log), url)?;
        for _ in 0..600 {
            if TcpStream::connect(("127.0.0.1", port)).is_ok() {
                return Ok(Self { server });
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        bail!("moto did not start: see target/moto.log")
    }

    /// With these, the AWS SDK contacts nothing else.
    pub fn settings(&self) -> [(&str, &str); 5] {
        [
            ("AWS_ENDPOINT_URL", &self.server.url),
            ("AWS_REGION", REGION),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]
    }

    pub fn create_table(&self, name: &str, keys: &[&str]) -> Result<()> {
        let role = |(key, kind)| json!({ "AttributeName": key, "KeyType": kind });
        let schema: Value = keys.iter().zip(["HASH", "RANGE"]).map(role).collect();
        let types: Value =
            keys.iter().map(|key| json!({ "AttributeName": key, "AttributeType": "S" })).collect();
        let table = json!({ "TableName": name, "KeySchema": schema, "AttributeDefinitions": types, "BillingMode": "PAY_PER_REQUEST" });
        self.call("CreateTable", &table)
    }

    /// Puts an item whose attributes are all strings.
    pub fn put_item(&self, table: &str, attributes: &[(&str, &str)]) -> Result<()> {
        let item: Value =
            attributes.iter().map(|&(name, text)| (name, json!({ "S": text }))).collect();
        self.call("PutItem", &json!({ "TableName": table, "Item": item }))
    }

    fn call(&self, action: &str, request: &Value) -> Result<()> {
        ureq::post(&self.server.url)
            .header(
                "authorization",
                format!("AWS4-HMAC-SHA256 Credential=test/20260101/{REGION}/dynamodb/aws4_request"),
            )
            .header("x-amz-target", format!("DynamoDB_20120810.{action}"))
            .content_type("application/x-amz-json-1.0")
            .send(request.to_string())?;
        Ok(())
    }
}
