//! Reads single values. Each error is worded to follow the value it is about.

use super::LogFormat;
use anyhow::{Context, Result, anyhow, bail, ensure};
use axum::http::{HeaderValue, Uri};
use bytesize::ByteSize;
use clap::ValueEnum;
use contract::Issuer;
use std::fs::File;
use std::io::Read;
use ureq::tls::{PemItem, parse_pem};
use window::Span;

pub(super) const AUTO_RESOLUTION: &str = "auto";

const MAX_SPAN: Span = Span::from_secs(366 * 24 * 60 * 60);
const MAX_COUNT: u64 = 1_000_000;
const MAX_PEM_SIZE: ByteSize = ByteSize::mib(4);

pub(super) fn host(text: &str) -> Result<String> {
    ensure!(!text.is_empty(), "is not an address: write one such as 127.0.0.1 or 0.0.0.0");
    Ok(text.trim_start_matches('[').trim_end_matches(']').to_owned())
}

pub(super) fn port(text: &str) -> Result<u16> {
    text.parse().ok().context("is not a port: write a number from 0 to 65535")
}

pub(super) fn span(text: &str) -> Result<Span> {
    span_up_to(MAX_SPAN, text)
}

pub(super) fn positive_span(text: &str) -> Result<Span> {
    span(text).and_then(positive)
}

pub(super) fn correction_period(text: &str) -> Result<Span> {
    span_up_to(store::Settings::MAX_CORRECTION_PERIOD, text).and_then(positive)
}

fn span_up_to(longest: Span, text: &str) -> Result<Span> {
    let span: Span = text.parse()?;
    ensure!(span <= longest, "is too long: the limit is {longest}");
    Ok(span)
}

fn positive(span: Span) -> Result<Span> {
    ensure!(span.millis() > 0, "is too short: write at least 1ms");
    Ok(span)
}

/// The width of a cell, and whether cells merge as they age.
pub(super) fn resolution(text: &str) -> Result<(Span, bool)> {
    if text.eq_ignore_ascii_case(AUTO_RESOLUTION) {
        return Ok((Span::from_millis(1), true));
    }
    text.parse::<Span>().map_err(|error| anyhow!("{error}, or {AUTO_RESOLUTION}"))?;
    Ok((positive_span(text)?, false))
}

pub(super) fn memory(text: &str) -> Result<u64> {
    let size: ByteSize =
        text.parse().ok().context("is not a size: write one such as 512MiB or 2GB")?;
    ensure!(size >= ByteSize::kib(16), "is under 16KiB: give it a unit, such as 512MiB");
    Ok(size.as_u64())
}

pub(super) fn switch(text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => bail!("is not a switch: write true or false"),
    }
}

pub(super) fn count(text: &str, least: u64) -> Result<u64> {
    let count = text.parse().ok().filter(|count| (least..=MAX_COUNT).contains(count));
    count.with_context(|| format!("is not a number from {least} to {MAX_COUNT}"))
}

pub(super) fn any_text(text: &str) -> Result<String> {
    Ok(text.to_owned())
}

pub(super) fn log_format(text: &str) -> Result<LogFormat> {
    LogFormat::from_str(text, true).ok().context("is not a log format: write text or json")
}

/// Browsers send an origin in lower case, without a default port or a trailing slash, and it must match exactly.
pub(super) fn origin(text: &str) -> Result<HeaderValue> {
    let bare = text
        .parse::<Uri>()
        .ok()
        .filter(|uri| uri.path() == "/" && uri.query().is_none() && !text.contains('*'));
    let origin = bare.and_then(|uri| {
        let port = uri.port_u16().filter(|port| {
            !matches!((uri.scheme_str(), port), (Some("http"), 80) | (Some("https"), 443))
        });
        Some(format!(
            "{}://{}{}",
            uri.scheme()?,
            uri.host()?,
            port.map(|port| format!(":{port}")).unwrap_or_default()
        ))
    });
    let origin = origin.or_else(|| (text == "*").then(|| text.to_owned()));
    Ok(origin
        .context("is not an origin: write one such as https://shop.example, or *")?
        .to_lowercase()
        .try_into()?)
}

/// An empty token is most often an unset variable, which must not leave the service open.
pub(super) fn word(text: &str) -> Result<String> {
    ensure!(!text.is_empty(), "is empty: give it a value, or leave the setting out");
    ensure!(
        text.bytes().all(|byte| byte.is_ascii_graphic()),
        "has a space, or a character outside ASCII"
    );
    Ok(text.to_owned())
}

pub(super) fn issuer_url(text: &str) -> Result<String> {
    ensure!(
        Issuer::is_trustworthy(text),
        "is not an https URL; plain http is taken only on loopback"
    );
    Ok(text.to_owned())
}

/// The PEM file at `path`, as UTF-8. A byte order mark would hide its first certificate from the TLS library.
pub(super) fn certificates(path: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = File::open(path)
        .and_then(|file| file.take(MAX_PEM_SIZE.as_u64() + 1).read_to_end(&mut bytes))
        .map_err(|error| anyhow!("cannot be read: {error}"))?;
    ensure!(size as u64 <= MAX_PEM_SIZE.as_u64(), "is too large: the limit is {MAX_PEM_SIZE}");
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    // The library also skips a certificate that is indented, as one copied out of YAML is.
    let pem = text.lines().flat_map(|line| [line.trim(), "\n"]).collect::<String>().into_bytes();
    let items = parse_pem(&pem).collect::<Result<Vec<_>, _>>();
    let items = items.ok().context("is damaged PEM: a block is cut off, or is not base64")?;
    ensure!(
        items.iter().any(|item| matches!(item, PemItem::Certificate(_))),
        "holds no certificate in PEM: `openssl x509 -inform der` converts a binary one"
    );
    Ok(pem)
}
