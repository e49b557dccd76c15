//! What `--demo` shows, on a clock that the test moves.

use super::*;
use realtime_statistic::demo::Demo;
use tokio::runtime::Runtime;

struct Running {
    service: Service,
    demo: Demo,
    runtime: Runtime,
}

impl Running {
    fn with(flags: &[&str]) -> Self {
        let service = Service::with(&[&["--demo"], flags].concat());
        let runtime = Runtime::new().unwrap();
        let demo = runtime.block_on(Demo::set_up(service.store.clone(), 1)).unwrap();
        Self { service, demo, runtime }
    }

    fn run_for(&mut self, seconds: u32) -> &Service {
        for _ in 0..10 * seconds {
            self.service.clock.advance(100);
            self.runtime.block_on(self.demo.step()).unwrap();
        }
        &self.service
    }
}

#[test]
fn every_page_has_something_to_show_within_two_seconds() {
    let mut demo = Running::with(&[]);
    let service = demo.run_for(2);
    let names =
        ["card-testing", "cards-per-device", "company-budget", "daily-spend", "electronics-cap"];
    let tallies = service.read("/statistics/controls")["controls"].take();
    assert_eq!(each(&tallies, "name"), json!(names));
    assert_eq!(
        each(&tallies, "mode"),
        json!(["enforce", "shadow", "enforce", "enforce", "enforce"])
    );
    for name in ["card-testing", "cards-per-device", "daily-spend", "electronics-cap", "@block"] {
        assert_ne!(
            service.read(&format!("/denials?control={name}"))["denials"],
            json!([]),
            "{name}"
        );
    }
    let currencies = service.read("/statistics/currencies?key=card:corporate")["currencies"].take();
    assert_eq!(each(&currencies, "currency"), json!(["EUR", "JPY", "USD"]));
    let own = service.read("/keys/card:corporate/overrides/daily-spend");
    assert_eq!([&own["maxSum"], &own["standing"]["maxSum"]], ["300000", "250000"]);
    let hotel = service.payments("id=hotel").remove(0);
    assert_eq!([&hotel["status"], &hotel["counted"]], ["held", "1350"]);
    assert_eq!(service.read("/keys/company:acme")["controls"][0]["sum"], "1350");
    assert_eq!(service.read("/keys/card:stolen")["block"]["reason"], "Reported stolen");
    assert_eq!(service.read("/keys/ip:203.0.113.66")["controls"][0]["count"], 10);
    assert_eq!(service.read("/keys/device:bot")["controls"][0]["distinct"], 10);
}

#[test]
fn a_users_changes_hold_and_the_traffic_goes_on() {
    let mut demo = Running::with(&[]);
    let service = demo.run_for(1);
    service.delete("/controls/card-testing").expect(204);
    service.put("/controls/daily-spend", daily_spend()).expect(200);
    service.delete("/keys/card:corporate/overrides/daily-spend").expect(204);
    service.delete("/keys/card:stolen/block").expect(204);
    service.delete("/transactions?reset=true").expect(204);
    let state = |service: &Service| {
        ["/controls", "/controls/daily-spend/overrides", "/blocks"].map(|path| service.read(path))
    };
    let changed = state(service);

    let service = demo.run_for(80);
    assert_eq!(state(service), changed);
    assert_eq!(service.count("key=card:stolen&currency=USD"), 3);
    assert_eq!(service.count("key=ip:203.0.113.66&currency=USD"), 30);
}

#[test]
fn card_testing_recurs_and_nine_in_ten_shoppers_are_allowed_at_any_time() {
    // The demo leaves out what is older than 15 minutes, so a long pause costs no more than a start.
    let mut demo = Running::with(&[]);
    for _ in 0..3 {
        demo.service.clock.advance(5 * HOUR);
        let service = demo.run_for(70);
        assert_eq!(service.count("key=ip:203.0.113.66&currency=USD&window=70s"), 5);
    }
    let denials = demo.service.read("/denials?limit=1000")["denials"].take();
    let from = |networks: &[&str]| {
        let keys = denials.as_array().unwrap().iter().map(|denial| denial["keys"].to_string());
        keys.filter(|keys| networks.iter().any(|network| keys.contains(network))).count()
    };
    // Shoppers ask for two decisions a second.
    let of_shoppers = from(&["ip:192.0.2.", "ip:198.51.100."]);
    assert!(of_shoppers <= 2 * 3 * 70 / 10, "{of_shoppers}");
    assert!(from(&["ip:203.0.113.66"]) >= 3 * 25);
    assert_eq!(from(&["card:corporate"]), 0);
}

#[test]
fn it_runs_with_little_memory_and_a_short_retention() {
    let mut demo =
        Running::with(&["--memory-limit", "1MiB", "--window", "5s", "--retention", "5s"]);
    assert!(demo.run_for(2).count("") > 0);
}
