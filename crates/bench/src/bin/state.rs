//! Measures the state of the statistics: what it takes in resident memory, and what a void costs.
//!
//! Takes the name of a measurement and its numbers, and prints the result. Each needs a process of its own, since
//! freed memory stays resident.

use anyhow::{Context, Result, bail, ensure};
use bench::process::memory_of;
use fastrand::Rng;
use payments::{Book, Correction};
use std::time::Instant;
use window::{Amount, Config, Engine, Millis, Name, Scope, Span, Transaction};

const START: Millis = 1_790_000_000_000;
const MILLION: u64 = 1_000_000;
const HOUR: Span = Span::from_secs(3_600);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let result = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bytes-per-id"] => bytes_per_id()?,
        ["month", per_millisecond] => mebibytes_of_a_month(per_millisecond.parse()?)?,
        ["void", per_key] => nanos_per_void(per_key.parse()?)?,
        _ => bail!("usage: state bytes-per-id | month N | void N"),
    };
    println!("{result}");
    Ok(())
}

fn card(number: u64) -> Name {
    format!("card:{number:012}").into()
}

/// An amount from 0.01 to 100.
fn payment(rng: &mut Rng) -> Result<Transaction> {
    Ok(Transaction::new(Amount::from_nanos((rng.i64(1..=10_000) * 10_000_000).into())?))
}

fn record(book: &mut Book, transaction: Transaction) -> Result<()> {
    let event = book.record(vec![transaction])?.1.context("it was not recorded")?;
    book.apply(&event);
    Ok(())
}

fn void(book: &mut Book, id: Name) -> Result<()> {
    let event = book.correct(&Correction::Void { id })?.context("it was void already")?;
    book.apply(&event);
    Ok(())
}

fn empty(config: Config) -> Book {
    Book::new(
        Engine::new(config),
        payments::Config { id_retention: HOUR, ..payments::Config::default() },
    )
}

/// A million transactions, one a millisecond, whose keys and id `fill` sets from their number.
fn with_a_million(fill: impl Fn(u64, &mut Transaction)) -> Result<Book> {
    let (mut book, mut rng) = (empty(Config::new(HOUR)), Rng::with_seed(1));
    for number in 0..MILLION {
        let mut transaction = payment(&mut rng)?;
        fill(number, &mut transaction);
        book.advance(START + number as i64);
        record(&mut book, transaction)?;
    }
    Ok(book)
}

/// The same traffic is recorded without ids and with them, and both books are kept.
fn bytes_per_id() -> Result<f64> {
    let mut sizes = vec![memory_of("self", "VmRSS")?];
    let mut books = Vec::new();
    for has_id in [false, true] {
        books.push(with_a_million(|number, transaction| {
            transaction.keys =
                [card(number % 100_000), format!("merchant:{}", number % 999).into()].into();
            transaction.id = has_id.then(|| format!("pay_{number}").into());
        })?);
        sizes.push(memory_of("self", "VmRSS")?);
    }
    void(&mut books[1], "pay_0".into())?;
    Ok(((sizes[2] - sizes[1]) - (sizes[1] - sizes[0])) / MILLION as f64)
}

/// Filling each millisecond of a month would take hours. So the traffic is thinner the older it will be at the end,
/// but has a transaction for each millionth of that age. Every cell and sketch is then crowded once it has merged.
fn mebibytes_of_a_month(per_step: u64) -> Result<f64> {
    let month = Span::from_secs(31 * 24 * 3_600);
    let mut config = Config::new(month);
    config.coarsens_with_age = true;
    let (before, mut book, mut rng) =
        (memory_of("self", "VmRSS")?, empty(config), Rng::with_seed(1));
    let (mut age, mut sent) = (month.millis(), 0);
    while age > 0 {
        age -= (age / MILLION as i64).max(1);
        book.advance(START - age);
        // The last minutes are not merged, and need more to crowd each cell.
        for _ in 0..per_step * if age < 300_000 { 8 } else { 1 } {
            record(&mut book, payment(&mut rng)?)?;
            sent += 1;
        }
    }
    ensure!(book.engine.read(Scope::default(), month)?.count() == sent);
    ensure!(book.engine.distribution(None, month)?.count() == sent);
    Ok((memory_of("self", "VmRSS")? - before) / f64::from(1 << 20))
}

/// Voids a tenth of the transactions, in random order.
fn nanos_per_void(per_key: u64) -> Result<f64> {
    let mut book = with_a_million(|number, transaction| {
        transaction.keys.push(card(number % (MILLION / per_key)));
        transaction.id = Some(number.to_string().into());
    })?;
    let mut numbers = Vec::from_iter(0..MILLION);
    Rng::with_seed(2).shuffle(&mut numbers);
    let tenth = &numbers[..numbers.len() / 10];
    let voids: Vec<Name> = tenth.iter().map(|number| number.to_string().into()).collect();
    let start = Instant::now();
    voids.iter().try_for_each(|id| void(&mut book, id.clone()))?;
    let nanos = start.elapsed().as_nanos() as f64 / voids.len() as f64;
    ensure!(book.engine.read(Scope::default(), HOUR)?.count() == MILLION - voids.len() as u64);
    Ok(nanos)
}
