//! Decisions under an issuer's four controls: their later events, among many controls, and beside a flood.

use super::issuer::{self, CONTROLS, MOSTLY, ORDINARY, Traffic, decide, filled};
use super::load::{Run, wrk};
use super::report::Report;
use super::report::Target::{AtLeast, AtMost};
use super::rig::{AMOUNT, MIB, Rig, settle};
use super::{load, rig};
use crate::server::Server;
use anyhow::{Result, ensure};

const ONE_KEY: Traffic = Traffic(AMOUNT, r#""card:x","ip:x","device:x","merchant:#""#);

/// Without an address, whose attempts would be kept for a minute like any others.
const DENIALS: Traffic = Traffic(9_999.0, r#""card:#","device:#","merchant:#""#);

/// More than the denials and the denied ids that are kept.
const FLOOD: u64 = 400_000;

fn ordinary(rig: &Rig<'_>, server: &Server) -> Result<Run> {
    let run = decide(rig, server, &[ORDINARY], MOSTLY)?;
    settle(server).map(|()| run)
}

/// Each turn makes new holds, and then raises or clears each of them at most a few times.
pub fn later_events(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = filled(rig, "issuer", CONTROLS)?;
    let mut turns = 0..;
    let [rounds] =
        rig.alternate([&mut || lives(rig, &server, turns.next().unwrap_or_default())])?;
    let [held, raised, cleared] =
        [0, 1, 2].map(|kind| Vec::from_iter(rounds.iter().map(|round| round[kind])));
    report.compare_times("An increment's time ÷ a decision's", &raised, &held, AtMost(1.5));
    report.compare_times("A clearing's time ÷ a decision's", &cleared, &held, AtMost(1.5));
    Ok(())
}

/// The runs of holds, of their increments and of their clearings.
fn lives(rig: &Rig<'_>, server: &Server, turn: u32) -> Result<[Run; 3]> {
    let post = |path: &str, fields: &str, numbers: &str| {
        let body = format!(r#"{{{fields},"amount":{AMOUNT}}}"#);
        let lua =
            load::posting_each(&body.replace('#', &format!("{turn}-%012d")), "count()", numbers);
        let counter = "local sent = 0\nlocal function count() sent = sent + 1 return sent end";
        let run = wrk(rig, server, path, &format!("{counter}\n{lua}"))?;
        settle(server).map(|()| run)
    };
    let decide = |fields: &str, numbers: &str| {
        issuer::verified(server, 1.0..=1.01, || post("/decisions", fields, numbers))
    };
    let keys = r#""keys":["card:#","ip:#","device:#","merchant:#"]"#;
    let hold = format!(r##""id":"#","currency":"USD","holdFor":"7d",{keys}"##);
    let held = decide(&hold, "n, n, n, n, n")?;
    // The first number is the event's own, and the second that of a hold that was surely answered.
    let of_hold = format!("n, 2 + n % {}", held.count - 2 * load::CONNECTIONS);
    let raised = decide(r##""id":"more-#","increments":"#""##, &of_hold)?;
    let cleared =
        post("/transactions/capture", r##""eventId":"#","final":false,"id":"#""##, &of_hold)?;
    ensure!(rig::metric(server, "rts_awaited_ids")? == 0, "some clearings found no payment");
    Ok([held, raised, cleared])
}

pub fn among_many(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let thousand: String = (0..996).map(bystander).chain([CONTROLS.to_owned()]).collect();
    let (few, many) = (filled(rig, "issuer", CONTROLS)?, filled(rig, "thousand", &thousand)?);
    let [alone, among] =
        rig.alternate([&mut || ordinary(rig, &few), &mut || ordinary(rig, &many)])?;
    let what = "A decision's time under 1,000 controls of which four apply ÷ under four alone";
    report.compare_times(what, &among, &alone, AtMost(1.2));
    Ok(())
}

/// A control that applies to no payment, for one of six reasons.
fn bystander(number: usize) -> String {
    let currency = ["EUR", "GBP", "JPY", "CHF", "CAD"][number % 5];
    let on_money = format!("per: card, maxSum: 500, currency: {currency}, otherCurrencies");
    let rest = match number % 6 {
        0 => format!("per: kind{number}, maxCount: 9"),
        1 => format!("per: card, maxCount: 9, when: ['mcc:{number}', 'mcc:x{number}']"),
        2 => format!("per: ip, maxCount: 9, when: ['merchant:x{number}']"),
        3 => format!("maxCount: 9, when: ['programme:{number}', 'country:GB']"),
        4 => format!("{on_money}: ignore"),
        _ => format!("{on_money}: [USD]"),
    };
    format!("- {{name: other-{number}, window: 1h, {rest}}}\n")
}

/// Every second request is the flood's, so the other keys get half of each rate.
pub fn beside_floods(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = filled(rig, "issuer", CONTROLS)?;
    let beside = |flood| {
        let run = decide(rig, &server, &[ORDINARY, flood], MOSTLY.start() / 2.0..=0.51)?;
        settle(&server).map(|()| run)
    };
    let [one_key, usual, denials] =
        rig.alternate([&mut || beside(ONE_KEY), &mut || ordinary(rig, &server), &mut || {
            beside(DENIALS)
        }])?;
    drop(server);
    let what = "Decisions beside a flood of one key ÷ beside as many ordinary ones";
    report.compare(what, &one_key, &usual, AtLeast(0.9));
    report.compare("… beside a flood of denials", &denials, &usual, AtLeast(0.9));
    let server = issuer::start(rig, "issuer", CONTROLS)?;
    let mut sent = 0;
    let mut flood_until = |count| {
        while sent < count {
            sent += decide(rig, &server, &[ONE_KEY, DENIALS], 0.0..=0.01)?.count;
        }
        // The memory that is counted against the limit leaves the denials out.
        anyhow::Ok((sent, server.memory("VmHWM")? / MIB))
    };
    let ((few, early), (many, late)) = (flood_until(FLOOD)?, flood_until(3 * FLOOD)?);
    let detail = format!("{late:.0} MiB after {many}; against {early:.0} MiB after {few}");
    let what = "… peak resident after both floods ÷ a third of the way";
    report.row(what, late / early, AtMost(1.2), detail);
    Ok(())
}
