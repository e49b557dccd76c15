//! Times redirect-rules' jobs on a host that is full of costly patterns.
//!
//! Takes a shape and the host's megabytes. Prints the seconds to load the rules and to trace a long URL, the megabytes
//! by which those raised the peak memory, and the seconds to export the rules and to plan an import beside them.

use anyhow::{Context, Result, bail, ensure};
use bench::process::memory_of;
use edge::import::{File, Format};
use edge::{Budget, HostRules, Outcome, PAGE_BYTES, Request, Tracer, item_bytes};
use serde_json::{Value, json};
use std::time::Instant;

const HOST: &str = "shop.example.org";

/// The longest value that the contract accepts.
const VALUE_CHARS: usize = 4096;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [shape, megabytes] = arguments.as_slice() else {
        bail!("usage: costly-host SHAPE MEGABYTES")
    };
    let items = items(shape, megabytes.parse::<usize>()? << 20).context("no such shape")?;
    let [loading, tracing, megabytes] = trace(&items)?;
    let (exporting, planning) = (seconds_to_export(&items)?, seconds_to_plan(&items)?);
    println!("{loading:.4} {tracing:.4} {megabytes:.1} {exporting:.4} {planning:.4}");
    Ok(())
}

fn trace(items: &[Value]) -> Result<[f64; 3]> {
    let request = Request::new(HOST, &format!("/{}!", "a".repeat(8_000)))?
        .with_header("accents", &"é".repeat(8_192))
        .with_header("break", "\u{2028}");

    let (before, start) = (memory_of("self", "VmRSS")?, Instant::now());
    let rules = HostRules::new(items);
    let loaded = Instant::now();
    let (mut tracer, mut budget) = (Tracer::new(request).with_notes(), Budget::for_trace());
    while tracer.next_host().is_some() {
        tracer.step(Some(&rules), &mut budget);
    }
    let (loading, tracing) = ((loaded - start).as_secs_f64(), loaded.elapsed().as_secs_f64());
    let trace = tracer.finish();
    let is_whole = trace.outcome == Outcome::Loop && trace.steps.len() == 21;
    ensure!(is_whole || trace.gave_up, "the trace ended early, and does not say so");
    Ok([loading, tracing, (memory_of("self", "VmHWM")? - before) / 1e6])
}

fn seconds_to_export(items: &[Value]) -> Result<f64> {
    let start = Instant::now();
    let export = edge::export(HOST, items, None, &mut Budget::for_findings());
    let seconds = start.elapsed().as_secs_f64();
    ensure!(export.omitted.len() + 2 >= items.len(), "rules that CSV cannot hold were exported");
    Ok(seconds)
}

fn seconds_to_plan(items: &[Value]) -> Result<f64> {
    let (file, start) = (File::read(b"/old,/new", None, Format::Csv, HOST)?, Instant::now());
    let plan = file.plan(items, &[], &mut Budget::for_findings());
    let seconds = start.elapsed().as_secs_f64();
    match plan {
        Ok(plan) => ensure!(plan.new.len() + plan.rejected.len() == 1, "the line was lost"),
        Err(refusal) => ensure!(refusal.to_string().contains("takes too long"), refusal),
    }
    Ok(seconds)
}

/// Rules that do not match, and near the page's end one that redirects for ever.
fn items(shape: &str, bytes: usize) -> Option<Vec<Value>> {
    let redirect = |number: usize, matches: Value| {
        json!({
            "sk": format!("REDIRECT#{number:07}"), "type": "erMatchRule", "matches": matches,
            "statusCode": 301, "redirectURL": format!("/{}!?x", "a".repeat(8_000)),
            "useIncomingQueryString": true,
        })
    };
    let (mut items, mut stored, mut last_on_page) = (vec![], 0, 0);
    while stored < bytes {
        let mut item = redirect(items.len(), json!([condition(shape, items.len())?]));
        item["redirectURL"] = "/".into();
        if stored < PAGE_BYTES {
            last_on_page = items.len();
        }
        stored += item_bytes(&item);
        items.push(item);
    }
    items.push(redirect(last_on_page, json!([])));
    Some(items)
}

fn condition(shape: &str, number: usize) -> Option<Value> {
    let filled = |part: &str| part.repeat((VALUE_CHARS - 2) / part.chars().count());
    let nested = |open: &str, close: &str| {
        format!("{}{}{}", open.repeat(255), "a".repeat(2_500), close.repeat(255))
    };
    let words = |word: &dyn Fn(usize) -> String| (0..30).map(word).collect::<Vec<_>>().join(" ");
    let (header, operator, value) = match shape {
        "nested-plus" => (None, "regex", "^/(a+)+$".to_owned()),
        "empty-rounds" => (None, "regex", "(?:){2000000000}".to_owned()),
        "backreferences" => (None, "regex", r"(a*)*\1\d".to_owned()),
        "groups" => (None, "regex", format!(r"(?:{}a)*\d", "()".repeat(2_000))),
        "deep-repeats" => (None, "regex", nested("(?:", ")*") + r"\d"),
        "deep-looks" => (None, "regex", nested("(?=", ")") + r"\d"),
        "dots" => (None, "regex", filled(".") + r"\d"),
        "unreached" => (None, "regex", format!("^z{}", filled("."))),
        "sets" => (None, "regex", format!(r"[{}]\d", r"\S".repeat(2_000))),
        "alternatives" => (None, "regex", filled("b|") + "b"),
        "accents" => (Some("accents"), "regex", "[à-é]".repeat(800) + "!"),
        "lower-casing" => (Some("accents"), "equals", "x".to_owned()),
        "line-break" => (Some("break"), "equals", filled("*") + "x"),
        "stars" => (None, "contains", filled("*a") + "/"),
        "pieces" => (None, "contains", filled("a/ ")),
        "literals" => (None, "contains", words(&|n| format!("{number}-{n}{}", "b".repeat(120)))),
        "overlaps" if number < 5 => {
            (None, "contains", words(&|n| format!("{}*/", "a".repeat(1 + number * 30 + n))))
        }
        "overlaps" => (None, "contains", words(&|n| format!("{number}-{n}{}", "a".repeat(120)))),
        _ => return None,
    };
    Some(json!({
        "matchType": header.map_or("path", |_| "header"), "headerName": header,
        "matchOperator": operator, "matchValue": value,
    }))
}
