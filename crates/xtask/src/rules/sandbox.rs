//! redirect-rules on moto, holding all that the contract's examples refer to.

use super::PACKAGE;
use super::moto::{Moto, REGION};
use crate::baseline::RULES_BUNDLE;
use crate::server::Server;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use xshell::Shell;

const REGISTRY: &str = "targets";

/// The service without auth.
pub struct Sandbox {
    pub server: Server,
    /// The target that has rules.
    pub target_id: String,
    moto: Moto,
}

impl Sandbox {
    /// The service's binary is the one in the directory of `beside`.
    pub fn start(sh: &Shell, beside: &Path, port: u16) -> Result<Self> {
        let contract: Value = serde_json::from_str(&sh.read_file(RULES_BUNDLE)?)?;
        let example = |parameter: &str| {
            let example = contract["components"]["parameters"][parameter]["example"].as_str();
            example.with_context(|| format!("the parameter {parameter} has no example"))
        };
        let (target_id, host) = (example("targetId")?.to_owned(), example("host")?);

        let moto = Moto::start(sh)?;
        moto.create_table(REGISTRY, &["id"])?;
        // The last is for an example to register.
        for table in ["shop-rules", "outlet-rules", "blog-rules"] {
            moto.create_table(table, &["pk", "sk"])?;
        }
        // Not through the API, which would make up their ids. An example deletes the second.
        for (id, name, table) in
            [(&*target_id, "Shop", "shop-rules"), (example("id")?, "Outlet", "outlet-rules")]
        {
            moto.put_item(
                REGISTRY,
                &[("id", id), ("name", name), ("region", REGION), ("tableName", table)],
            )?;
        }

        let mut command = Command::new(beside.with_file_name(PACKAGE));
        command.arg("--no-auth").env_clear().envs(settings(&moto)).env("PORT", port.to_string());
        let server = Server::start(command)?;
        for (priority, source) in [(100, "/winter"), (110, "/spring")] {
            let rule = json!({
                "type": "erMatchRule", "priority": priority, "statusCode": 301, "redirectURL": "/sale",
                "matches": [{ "matchType": "path", "matchOperator": "equals", "matchValue": source }],
            });
            server.post(&format!("/targets/{target_id}/hosts/{host}/rules"), rule)?;
        }
        Ok(Self { server, target_id, moto })
    }

    /// For a test that starts a server of its own on these tables: `RULES_SETTINGS` is its environment, in JSON.
    pub fn variables(&self) -> [(&'static str, String); 1] {
        [("RULES_SETTINGS", settings(&self.moto).collect::<Value>().to_string())]
    }
}

fn settings(moto: &Moto) -> impl Iterator<Item = (&str, &str)> {
    moto.settings()
        .into_iter()
        .chain([("TARGETS_TABLE_NAME", REGISTRY), ("ALLOWED_REGIONS", REGION)])
}
