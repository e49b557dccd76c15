//! Controls and decisions across replicas.

use super::corrections::holds;
use super::{force_snapshot, refusal, replica};
use crate::support::{Client, Valkey, eventually, programme};
use serde_json::{Value, json};

fn pay(client: &Client, id: &str) -> Value {
    client.decide(json!({ "id": id, "amount": 10, "keys": ["card:81"] }))
}

fn spend(max_sum: u32) -> Value {
    json!({ "per": "card", "window": "1h", "maxSum": max_sum })
}

#[test]
#[ignore = "needs redis-server"]
fn concurrent_decisions_never_overshoot_and_both_replicas_list_the_same_denials() {
    let valkey = Valkey::start("");
    let replicas = [(); 2].map(|()| replica(&valkey.url(), &[]));
    let [a, b] = replicas.each_ref().map(|replica| &replica.client);
    a.put("/controls/spend", spend(100)).expect(201);
    // Each id goes to both replicas at once.
    let answers: Vec<_> = std::thread::scope(|scope| {
        let both = |id: u32| [a, b].map(|client| scope.spawn(move || pay(client, &id.to_string())));
        let payers: Vec<_> = (0..30).map(both).collect();
        payers
            .into_iter()
            .map(|two| two.map(|one| one.join().unwrap()["allowed"] == true))
            .collect()
    });
    let count = |pair| answers.iter().filter(|answer| **answer == pair).count();
    assert_eq!((count([true, true]), count([false, false])), (10, 20));
    assert_eq!(b.read("/keys/card:81")["controls"][0]["sum"], "100");
    assert_eq!(a.read("/denials")["denials"].as_array().unwrap().len(), 20);
    assert_eq!(a.read("/denials"), b.read("/denials"));
}

#[test]
#[ignore = "needs redis-server"]
fn a_change_on_one_replica_holds_for_the_next_decision_on_the_other() {
    let valkey = Valkey::start("");
    let replicas = [(); 2].map(|()| replica(&valkey.url(), &[]));
    let [a, b] = replicas.each_ref().map(|replica| &replica.client);
    for (round, (admin, payer)) in (1..).zip([(a, b), (b, a)].repeat(10)) {
        let changed = admin.put("/controls/spend", spend(10 * round));
        assert_eq!(payer.get("/controls/spend").header("etag"), changed.header("etag"));
        assert_eq!(pay(payer, &format!("fits-{round}"))["allowed"], true);
        assert_eq!(pay(admin, &format!("over-{round}"))["allowed"], false);
    }
    assert_eq!(b.read("/denials?id=over-7")["denials"][0]["controls"][0]["version"], 7);
    a.put("/keys/card:81/overrides/spend", json!({ "maxSum": 999 })).expect(204);
    assert_eq!(pay(b, "vip")["allowed"], true);
    a.put("/keys/card:81/block", json!({})).expect(204);
    let dry_run = b.decide(json!({ "amount": 1, "keys": ["card:81"], "dryRun": true }));
    assert_eq!(dry_run["deniedBy"], json!(["@block"]));
}

#[test]
#[ignore = "needs redis-server"]
fn a_new_replica_finds_everything_in_the_log_and_in_a_snapshot() {
    let valkey = Valkey::start("");
    let first = replica(&valkey.url(), &["--denials-kept", "50"]);
    programme::set_up(&first.client);
    let state = programme::state(&first.client);
    assert_eq!(programme::state(&replica(&valkey.url(), &[]).client), state);
    force_snapshot(&valkey);
    first.kill();
    for flags in [["--denials-kept", "51"], ["--correction-period", "9d"]] {
        let said = refusal(&valkey.url(), &flags);
        assert!(said.contains(flags[0]), "{said}");
    }
    let last = replica(&valkey.url(), &[]);
    assert_eq!(programme::state(&last.client), state);
    programme::carry_on(&last.client);
}

#[test]
#[ignore = "needs redis-server"]
fn none_of_valkeys_keys_holds_an_erased_key_that_had_an_override_and_denials() {
    let valkey = Valkey::start("");
    let [first, second] = [(); 2].map(|()| replica(&valkey.url(), &[]));
    programme::set_up(&first.client);
    second.client.delete("/keys/card:stolen").expect_error(409, "KEY_IN_USE");
    second.client.delete("/keys/card:vip").expect(204);
    eventually("Valkey does not hold it", || !holds(&valkey, "card:vip"));
    assert!(holds(&valkey, "card:stolen"));
    assert_eq!(first.client.read("/denials?key=card:vip"), json!({ "denials": [] }));
    assert_eq!(programme::state(&first.client), programme::state(&second.client));
}

#[test]
#[ignore = "needs redis-server"]
fn increments_and_partial_approvals_on_two_replicas_fill_the_limit_exactly() {
    let valkey = Valkey::start("");
    let replicas = [(); 2].map(|()| replica(&valkey.url(), &[]));
    crate::life::set_limit(&replicas[0].client);
    crate::life::assert_races_do_not_overshoot(&replicas.each_ref().map(|replica| &replica.client));
}
