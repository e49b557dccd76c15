//! Reads single values. Each error is worded to follow the value it is about.

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use window::Span;

const MAX_SPAN: Span = Span::from_secs(366 * 24 * 60 * 60);

pub(super) fn host(text: &str) -> Result<String> {
    ensure!(!text.is_empty(), "is not an address: write one such as 127.0.0.1 or 0.0.0.0");
    Ok(text.trim_start_matches('[').trim_end_matches(']').to_owned())
}

pub(super) fn port(text: &str) -> Result<u16> {
    text.parse().ok().context("is not a port: write a number from 0 to 65535")
}

pub(super) fn span(text: &str) -> Result<Span> {
    let span: Span = text.parse()?;
    ensure!(span <= MAX_SPAN, "is too long: the limit is {MAX_SPAN}");
    Ok(span)
}

pub(super) fn positive_span(text: &str) -> Result<Span> {
    let span = span(text)?;
    ensure!(span.millis() > 0, "is too short: write at least 1ms");
    Ok(span)
}

pub(super) fn memory(text: &str) -> Result<u64> {
    let size: ByteSize =
        text.parse().ok().context("is not a size: write one such as 512MiB or 2GB")?;
    ensure!(size >= ByteSize::kib(16), "is under 16KiB: give it a unit, such as 512MiB");
    Ok(size.as_u64())
}

pub(super) fn storage(text: &str) -> Result<()> {
    ensure!(text == "memory", "is not a storage: write memory");
    Ok(())
}
