//! Creates the tables, and brings them to this release's format.

use super::{Connection, Database, Fault, only};
use crate::format::VERSION;
use tokio_postgres::types::Type;

/// Each is the format that it leads to, and its statements. One that has been released never changes.
const MIGRATIONS: [(i32, &str); 1] = [(
    3,
    concat!(include_str!("../log/postgres/log.sql"), include_str!("../ledger/postgres/ledger.sql")),
)];

/// It changes nothing unless the schema is empty or of an earlier format.
pub(super) async fn set_up(connection: &mut Connection, database: &Database) -> Result<(), Fault> {
    if format_of(connection, database).await? == VERSION as i32 {
        return Ok(());
    }
    let (name, schema) = (&database.options.schema, &database.schema);
    connection.begin().await?;
    let take_turn = "SELECT pg_advisory_xact_lock(1381258032, hashtext($1))";
    connection.query(take_turn, &[(name, Type::TEXT)]).await?;
    let found = format_of(connection, database).await?;
    let ask = "SELECT current_setting('server_encoding'), EXISTS (SELECT FROM pg_namespace WHERE nspname = $1),
        EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $1)";
    let row = only(connection.query(ask, &[(name, Type::TEXT)]).await?)?;
    let (encoding, exists, has_tables): (&str, bool, bool) =
        (row.try_get(0)?, row.try_get(1)?, row.try_get(2)?);
    if !["UTF8", "SQL_ASCII"].contains(&encoding) {
        let cause = format!("the database's encoding is {encoding}, and keys need UTF8");
        return Err(Fault::Misconfigured(cause));
    }
    if found == 0 && has_tables {
        let cause = "it has other tables: choose a --postgres-schema that is new or empty";
        return Err(Fault::Misconfigured(cause.into()));
    }
    let mut script = if exists { String::new() } else { format!("CREATE SCHEMA {schema};") };
    script.extend(MIGRATIONS.into_iter().filter(|(to, _)| *to > found).map(|(_, own)| own));
    script += &format!("UPDATE state SET format = {VERSION}");
    connection.script(&script).await.map_err(|fault| match fault {
        Fault::Misconfigured(cause) => Fault::Misconfigured(format!(
            "{cause}. Have an administrator run: CREATE SCHEMA {schema} AUTHORIZATION this_user"
        )),
        other => other,
    })?;
    connection.commit().await
}

/// Zero if there are no tables of ours. Every format keeps the column `state.format`.
async fn format_of(connection: &mut Connection, database: &Database) -> Result<i32, Fault> {
    let ask = "SELECT FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = $1 AND relname = 'state' AND attname = 'format'";
    if connection.query(ask, &[(&database.options.schema, Type::TEXT)]).await?.is_empty() {
        return Ok(0);
    }
    let ask = format!("SELECT format FROM {}.state", database.schema);
    match only(connection.query(&ask, &[]).await?)?.try_get(0)? {
        found if found > VERSION as i32 => Err(Fault::Fatal(format!(
            "it has storage format {found}, and this release reads {VERSION}: run a newer release"
        ))),
        found => Ok(found),
    }
}
