//! What an issuer would otherwise build: its four controls as a Lua script on Valkey.

use super::issuer::{CARDS, DAILY_LIMIT, MOSTLY, PROBES, SPENT_EVERY};
use super::load::Run;
use super::redis::Redis;
use super::rig::{self, AMOUNT, Rig};
use anyhow::{Context, Result, ensure};

const DECIDE: &str = include_str!("issuer.lua");
const DAY_AND_MONTH: [&str; 2] = ["2027-01-05", "2027-01"];

/// About five seconds' worth.
const DECISIONS: u64 = 100_000;

pub struct Script<'a> {
    valkey: Redis<'a>,
    digest: String,
}

impl<'a> Script<'a> {
    /// With the same cards as the service has after [`super::issuer::fill`].
    pub fn start(rig: &'a Rig<'a>) -> Result<Self> {
        let valkey = Redis::start_durable(rig)?;
        let script = Self { digest: valkey.call(&["SCRIPT", "LOAD", DECIDE])?, valkey };
        for (id, amount, [card, ip, device], denied_by) in PROBES {
            let keys = format!("id:{id} card:p{card} ip:p{ip} device:p{device}");
            let words = format!("{keys} {amount} USD merchant:p");
            let answer = script.valkey.call(&script.command(&words))?;
            ensure!(answer.lines().next().unwrap_or("") == denied_by, "{words} got {answer}");
        }
        let [day, month] = DAY_AND_MONTH;
        let fill = format!(
            "for card = 0, {CARDS} - 1 do
               local cents = 100 * (card % {SPENT_EVERY} == 0 and {DAILY_LIMIT} or {AMOUNT})
               local sums = cmsgpack.pack('{day}', cents, '{month}', cents)
               redis.call('SET', string.format('card:%012d', card), sums, 'EX', '2764800')
             end"
        );
        script.valkey.call(&["EVAL", &fill, "0"])?;
        script.settle().map(|()| script)
    }

    /// Random payments of the service's cards.
    pub fn decide(&self) -> Result<Run> {
        let (range, before) = (CARDS.to_string(), self.sets()?);
        // Two runs of redis-benchmark can get the same seed, so `before` keeps their ids apart.
        let words = format!("id:{before}-#-#-# card:# ip:# device:# {AMOUNT} USD merchant:#")
            .replace('#', "__rand_int__");
        let run =
            self.valkey.load(DECISIONS, &[&["-r", &range], &self.command(&words)[..]].concat())?;
        // A denial sets two keys, and an approval four.
        let allowed = (self.sets()? - before) / 2.0 - DECISIONS as f64;
        ensure!(MOSTLY.contains(&(allowed / DECISIONS as f64)), "the script allowed {allowed}");
        self.settle().map(|()| run)
    }

    fn command<'b>(&'b self, words: &'b str) -> Vec<&'b str> {
        let start = ["EVALSHA", &self.digest, "4"];
        start.into_iter().chain(words.split(' ')).chain(DAY_AND_MONTH).collect()
    }

    fn sets(&self) -> Result<f64> {
        let info = self.valkey.call(&["INFO", "commandstats"])?;
        let calls = info.lines().find_map(|line| line.strip_prefix("cmdstat_set:calls="));
        Ok(calls.and_then(|calls| calls.split(',').next()).context("nothing was set")?.parse()?)
    }

    /// A rewrite of the append-only file must not run into another contender's turn.
    fn settle(&self) -> Result<()> {
        rig::settle(&self.valkey.server)?;
        let info = || self.valkey.call(&["INFO", "persistence"]);
        rig::wait_until(|| info().is_ok_and(|info| info.contains("aof_rewrite_in_progress:0")))
    }
}
