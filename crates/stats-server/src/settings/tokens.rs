//! Static tokens. No message here quotes any part of one: with its fields in the wrong order, any may be the secret.

use super::parse;
use super::sources::Merged;
use super::table::{self, Setting};
use anyhow::{Context, Result, bail, ensure};
use contract::{RESERVED_ACTORS, Secret, Token};

/// Weakest first, each with the setting for its tokens without a name.
pub(super) const ROLES: [(&str, Setting); 4] = [
    ("read", table::READ_TOKEN),
    ("write", table::WRITE_TOKEN),
    ("operator", table::OPERATOR_TOKEN),
    ("admin", table::ADMIN_TOKEN),
];

const MAX_NAME_CHARS: usize = 64;

/// Few names are this long, and few secrets shorter.
const SECRET_CHARS: usize = 20;

pub(super) fn all(merged: &Merged) -> Result<Vec<Token>> {
    let mut tokens = merged.list(&table::TOKEN, named)?;
    for (role, setting) in ROLES {
        let secrets = merged.list(&setting, parse::word)?;
        tokens.extend(secrets.into_iter().map(|secret| Token::unnamed(role, secret)));
    }
    // The list is read once more, so that an error names where the token was given.
    merged.list(&table::TOKEN, |text| ensure_consistent(&named(text)?, &tokens))?;
    Ok(tokens)
}

fn named(text: &str) -> Result<Token> {
    let text = parse::word(text)?;
    let [name, role, secret] = text.splitn(3, ':').collect::<Vec<_>>()[..] else {
        bail!("is not NAME:ROLE:SECRET: it needs two colons, and a secret cannot have a comma");
    };
    for (part, what) in [(name, "name"), (role, "role"), (secret, "secret")] {
        ensure!(!part.is_empty(), "has an empty {what}: write NAME:ROLE:SECRET");
    }
    let roles = ROLES.map(|(role, _)| role);
    let role = roles.into_iter().find(|known| *known == role).with_context(|| {
        format!("has an unknown role: write NAME:ROLE:SECRET, with one of {}", roles.join(", "))
    })?;
    ensure!(
        name.len() < SECRET_CHARS || secret.len() >= SECRET_CHARS,
        "has a long name and a short secret, as if they were swapped: write NAME:ROLE:SECRET, with a secret of at \
         least {SECRET_CHARS} characters"
    );
    ensure!(name.len() <= MAX_NAME_CHARS, "has a name of over {MAX_NAME_CHARS} characters");
    ensure!(
        name.chars().all(|each| each.is_ascii_alphanumeric() || "-_.@".contains(each)),
        "has a name with other characters than letters, digits and - _ . @"
    );
    ensure!(
        !RESERVED_ACTORS.iter().any(|reserved| reserved.eq_ignore_ascii_case(name)),
        "has a reserved name: events use {} for no token and for the service itself",
        RESERVED_ACTORS.join(" and ")
    );
    Ok(Token { name: Some(name.to_owned()), role, secret: secret.to_owned().into() })
}

/// A secret may also be given without its name, so that it can be named before its old setting is removed.
fn ensure_consistent(token: &Token, all: &[Token]) -> Result<()> {
    let name_as_secret = token.name.clone().map(Secret::from);
    for other in all {
        ensure!(
            name_as_secret.as_ref() != Some(&other.secret),
            "has a name that is also a secret, which every reader of events would see"
        );
        if other.secret == token.secret {
            ensure!(
                other.name.is_none() || other.name == token.name,
                "has a secret that is also given under another name: give each name its own"
            );
            ensure!(
                other.role == token.role,
                "has a secret that is also given with the role {}: give each role its own",
                other.role
            );
        }
    }
    Ok(())
}
