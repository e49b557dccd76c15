//! Decides an issuer's months in the store, with default settings, on a clock that runs through them.
//!
//! `load` prints its figures as JSON, and ends as a kill would. `restart` reads those, opens what `load` left, and times
//! single requests. Each needs a process of its own, since freed memory stays resident.

use anyhow::{Context, Result, bail, ensure};
use bench::month::{CONTROLS, CURRENCY, Month, Payment, START};
use bench::process::{cpu_seconds_of, memory_of};
use controls::{Definition, Edit};
use payments::{Correction, FeedQuery, Kinds, Query, Request, Statement, Status};
use realtime_statistic::control_file::{self, Format};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::{Duration, Instant};
use store::{Clock, GivenSettings, ManualClock, Storage, Store};
use window::Amount;

/// As many as the other benchmarks have connections. They share a moment, and so a log entry.
const IN_FLIGHT: u64 = 64;

const MONTHLY: &str = "monthly-spend";

/// Each control's description changes this often, at even distances.
const CHANGES: u64 = 120;

const SAMPLE: usize = 1_000;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [verb, cards, rounds, storage] = &arguments[..] else {
        bail!("usage: issuer-month load|restart CARDS PAYMENTS_PER_CARD DIRECTORY|memory")
    };
    let month = Month { cards: cards.parse()? };
    let payments = month.cards * rounds.parse::<u64>()?;
    let storage = match storage.as_str() {
        "memory" => Storage::Memory,
        path => Storage::Directory { path: path.into(), fsync: verb == "restart" },
    };
    let runtime = tokio::runtime::Runtime::new()?;
    // On a worker, where the service's requests run too.
    let task = match verb.as_str() {
        "load" => runtime.spawn(load(month, payments, storage)),
        "restart" => runtime.spawn(restart(month, payments, storage)),
        _ => bail!("{verb} is neither load nor restart"),
    };
    runtime.block_on(task)?
}

async fn open(storage: &Storage, clock: Arc<ManualClock>) -> Result<Arc<Store>> {
    let store = Store::open(storage, GivenSettings::default(), clock)?;
    store.restored().await?;
    store.ready()?;
    Ok(Arc::new(store))
}

async fn load(month: Month, payments: u64, storage: Storage) -> Result<()> {
    let clock = Arc::new(ManualClock::new(START));
    let store = open(&storage, clock.clone()).await?;
    let definitions = control_file::read(CONTROLS.as_bytes(), Format::Yaml)?;
    let edited = definitions.clone();
    store
        .edit(Edit::ReplaceAll { definitions, may_reset: false }, Default::default(), None)
        .await?;
    let (mut allowed, mut cents, mut month_end, mut marks) = (0_u64, 0, None, Vec::new());
    for first in (0..payments).step_by(IN_FLIGHT as usize) {
        // Time passes, where a step of the wall clock would be followed only five minutes later.
        clock.advance(month.payment(first).time - clock.now());
        if first % (payments / CHANGES) < IN_FLIGHT {
            for definition in &edited {
                let definition =
                    Definition { description: Some(first.to_string()), ..definition.clone() };
                store
                    .edit(Edit::Put { definition, may_reset: false }, Default::default(), None)
                    .await?;
            }
        }
        let mut decisions = Vec::new();
        for number in first..payments.min(first + IN_FLIGHT) {
            let (store, payment) = (store.clone(), month.payment(number));
            let request = request_for(&payment)?;
            decisions.push((
                number,
                payment.cents,
                tokio::spawn(async move { store.decide(request, None).await }),
            ));
        }
        for (number, amount, ruling) in decisions {
            let ruling = ruling.await?.with_context(|| {
                format!("payment {number} of {payments} failed, at {} bytes", store.usage().bytes)
            })?;
            let monthly = ruling.usages.iter().find(|usage| usage.control == MONTHLY);
            ensure!(ruling.at == clock.now() && ruling.usages.len() == 4, "it gave {ruling:?}");
            if let Some(usage) = monthly.filter(|usage| usage.resets_at != month_end) {
                (month_end, cents) = (usage.resets_at, 0);
            }
            if ruling.is_allowed() {
                (allowed, cents) = (allowed + 1, cents + amount);
            }
            if (number + 1) % month.cards == 0 {
                marks.push(json!({"cpu": cpu_seconds_of("self")?, "resident": memory_of("self", "VmRSS")?, "peak": memory_of("self", "VmHWM")?, "logical": store.usage().bytes}));
            }
        }
    }
    ensure!(
        store.status().clock_steps == 0,
        "the store took the passing time for a step of the clock"
    );
    ensure!(allowed > payments / 100 * 99 && allowed < payments, "{allowed} were allowed");
    let figures =
        json!({"marks": marks, "logical": store.usage().bytes, "allowed": allowed, "cents": cents});
    if storage == Storage::Memory {
        verify_sums(&store, month, cents).await?;
    }
    println!("{figures}");
    std::process::exit(0)
}

async fn restart(month: Month, payments: u64, storage: Storage) -> Result<()> {
    let loaded: Value = serde_json::from_reader(std::io::stdin())?;
    let clock = Arc::new(ManualClock::new(month.payment(payments - 1).time));
    let start = Instant::now();
    let store = open(&storage, clock).await?;
    let seconds = start.elapsed().as_secs_f64();
    verify_sums(&store, month, loaded["cents"].as_u64().context("no cents")?).await?;
    let (mut decisions, mut lists, mut voids, mut listed) = (Vec::new(), Vec::new(), Vec::new(), 0);
    // Those of a month ago or more, if there are any.
    let old = payments.checked_sub(month.payments()).filter(|old| *old > 0).unwrap_or(payments);
    for turn in 0..SAMPLE as u64 {
        let request = request_for(&month.payment(payments + turn))?;
        timed(&mut decisions, store.decide(request, None)).await?;

        // Each tenth payment is a card's ordinary one.
        let payment = month.payment((turn * old / SAMPLE as u64) / 10 * 10);
        let [card, ..] = payment.keys();
        let of_card = Query { key: Some(card.into()), limit: 100, ..Query::default() };
        let page = timed(&mut lists, store.search(of_card.clone())).await?;
        let has_status = |items: &[Statement], status| {
            items.iter().any(|own| own.id.as_deref() == Some(&payment.id) && own.status == status)
        };
        listed += page.items.len();
        if has_status(&page.items, Status::Counted) {
            let void = Correction::Void { id: payment.id.as_str().into() };
            timed(&mut voids, store.correct(void, Default::default(), None)).await?;
            ensure!(
                has_status(&store.search(of_card).await?.items, Status::Voided),
                "{} still counts",
                payment.id
            );
        }
    }
    ensure!(voids.len() > SAMPLE / 100 * 98, "only {} payments were found", voids.len());
    let changes = last_changes(&store).await?;
    store.close().await;
    let [decision, list, void] = [decisions, lists, voids].map(|mut times| {
        times.sort_unstable();
        times[times.len() * 99 / 100].as_secs_f64()
    });
    let disk = store.disk().context("it has no disk")?.ledger;
    println!(
        "{}",
        json!({"seconds": seconds, "decision": decision, "list": list, "void": void, "changes": changes, "listed": listed / SAMPLE, "disk": disk})
    );
    Ok(())
}

/// The median seconds that it takes to read a control's last 100.
async fn last_changes(store: &Store) -> Result<f64> {
    let control = Some(MONTHLY.into());
    let query = FeedQuery { kinds: Kinds::ALL, key: None, control, is_backwards: true, limit: 100 };
    let mut times = Vec::new();
    for _ in 0..SAMPLE {
        let page = timed(&mut times, store.events(&query, None)).await?;
        ensure!(page.events.len() == query.limit, "only {} changes were found", page.events.len());
    }
    times.sort_unstable();
    Ok(times[SAMPLE / 2].as_secs_f64())
}

async fn timed<T>(times: &mut Vec<Duration>, request: impl Future<Output = T>) -> T {
    let start = Instant::now();
    let answer = request.await;
    times.push(start.elapsed());
    answer
}

fn request_for(payment: &Payment) -> Result<Request> {
    let amount = Amount::from_nanos(i128::from(payment.cents) * 10_000_000)?;
    let keys = payment.keys().into_iter().map(Into::into).collect();
    Ok(Request::new(Some(payment.id.as_str().into()), amount, Some(CURRENCY.parse()?), keys, None))
}

/// The cards' monthly sums must add up to what was allowed.
async fn verify_sums(store: &Store, month: Month, allowed_cents: u64) -> Result<()> {
    let mut held = 0;
    for card in month.card_keys() {
        let usages = store.read_controls(|view| view.key(&card, &[]).controls).await?;
        let monthly = usages.iter().find(|own| own.usage.control == MONTHLY);
        let (sum, _) = monthly.and_then(|own| own.usage.sum()).context("no monthly sum")?;
        held += (sum.to_f64() * 100.0).round() as u64;
    }
    ensure!(held == allowed_cents, "{allowed_cents} cents were allowed, and {held} counted");
    Ok(())
}
