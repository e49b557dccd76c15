//! What happens to a service. Each scenario begins and ends with all replicas ready and the clock right.

use super::cluster::{Cluster, any_config, any_payments_config};
use super::one_of;
use super::phases::{KILLS, LOSSES, MINUTE, NETWORK, REFUSALS};
use crate::Clock;
use crate::log::simulated::Fault;
use window::{Millis, Span};

const DAY: Millis = 24 * 60 * MINUTE;

/// Five minutes, less the time that ending a scenario's replicas or calls may take.
const BRIEF: Millis = 5 * MINUTE - 20_000;

impl Cluster {
    pub async fn any_scenario(&mut self) {
        match fastrand::u8(..14) {
            0 => self.downtime().await,
            1 => self.expire_all().await,
            2 => self.brief_step().await,
            3 => self.join_during_step().await,
            4 => self.step_forward().await,
            5 => self.step_back().await,
            6 | 7 => self.wrong_clocks().await,
            8 => self.wrong_retentions().await,
            9 => self.new_settings().await,
            10 => self.long_wrong_clock().await,
            _ => self.storm().await,
        }
        self.follow_clock().await;
    }

    pub async fn storm(&mut self) {
        self.note("storm");
        for _ in 0..3 {
            self.traffic(100, &[NETWORK, KILLS, REFUSALS, LOSSES]).await;
            self.clock.jump(one_of(&[0, 0, 2_000, MINUTE, 6 * MINUTE]));
        }
    }

    async fn downtime(&mut self) {
        self.note("downtime");
        self.shut_down().await;
        self.clock.jump(any_distance(1));
        self.storm().await;
    }

    /// A step that is undone within five minutes changes no answer. Nor does one to 1970, however long it lasts.
    async fn brief_step(&mut self) {
        self.note("brief step");
        let end = self.clock.steady() + BRIEF;
        let step = self.step_clock(any_step(1), Fault::BriefStep);
        self.traffic(60, &[NETWORK, REFUSALS, &[Fault::Failover]]).await;
        self.wait(one_of(&[0, end - self.clock.steady() - 10_000])).await;
        self.traffic(20, &[NETWORK]).await;
        if step < -1_000 * DAY {
            self.wait(6 * MINUTE).await;
        }
        self.clock.set_offset(self.right_offset);
        self.traffic(20, &[NETWORK]).await;
    }

    /// The replicas that run carry the time, and one that starts must take theirs.
    async fn join_during_step(&mut self) {
        self.note("join during step");
        if self.size > 1 {
            self.step_clock(any_step(2_000), Fault::JoinDuringStep);
            self.kill(0).await;
            self.traffic(40, &[]).await;
            self.recover().await;
            self.clock.set_offset(self.right_offset);
        }
    }

    async fn step_forward(&mut self) {
        self.note("step forward");
        self.step_clock(any_distance(1), Fault::LastingStepForward);
        self.oracle.lock().expect_offsets(self.right_offset, self.clock.offset());
        self.outlast_step(&[NETWORK, KILLS, REFUSALS]).await;
    }

    /// All that is stored keeps its age.
    async fn step_back(&mut self) {
        self.note("step back");
        self.step_back_by(any_distance(1)).await;
    }

    /// The clock is ahead for too long to be undone, from a start or a step on, and is then put right.
    async fn long_wrong_clock(&mut self) {
        self.note("long wrong clock");
        if fastrand::bool() {
            self.shut_down().await;
        }
        let ahead = self.step_clock(any_distance(6 * MINUTE), Fault::LastingStepForward);
        self.oracle.lock().expect_offsets(self.right_offset, self.clock.offset());
        self.outlast_step(&[NETWORK, KILLS, REFUSALS]).await;
        self.step_back_by(ahead).await;
    }

    async fn step_back_by(&mut self, distance: Millis) {
        self.outlast_probation().await;
        let step = self.step_clock(-distance, Fault::LastingStepBack);
        self.oracle.lock().expect_offsets(self.right_offset, self.clock.offset());
        self.oracle.lock().may_move_times = true;
        // After a small step, a restart and its probation would make the step look like the end of a wrong start.
        self.outlast_step(&[NETWORK, REFUSALS, if step < -30 * MINUTE { KILLS } else { &[] }])
            .await;
        self.oracle.lock().may_move_times = false;
    }

    async fn outlast_step(&mut self, faults: &[&[Fault]]) {
        self.traffic(20, &[NETWORK]).await;
        self.wait(5 * MINUTE - 4_000).await;
        self.traffic(100, faults).await;
        self.follow_clock().await;
    }

    /// Starts under wrong clocks delete nothing. The clock is put right before the next start, or during the last.
    async fn wrong_clocks(&mut self) {
        self.note("wrong clocks");
        // A clock that reads a time within an earlier probation cannot be told from one that has been put right.
        let may_be_on_probation = fastrand::bool();
        if !may_be_on_probation {
            self.outlast_probation().await;
        }
        self.begin_wrong_starts().await;
        let (right, mut latest) = (self.right_offset, self.right_offset);
        let (mut ahead, mut was_behind) = (0, false);
        for _ in 0..fastrand::u8(1..4) {
            self.shut_down().await;
            self.clock.set_offset(right);
            let step = any_step(2_000);
            let step = if may_be_on_probation && step < 0 { Millis::MIN } else { step };
            // A shorter gap passes for a restart, and begins no probation. A clock that was behind may have undone the lead.
            let may_leave_gap = step > ahead || (step > 0 && was_behind);
            let step = if may_leave_gap { ahead + 5 * MINUTE + step } else { step };
            (ahead, was_behind) = (if step > 0 { step } else { ahead }, step < 0);
            self.step_clock(step, Fault::WrongClockStart);
            // A start cannot know the right time, so any is taken but one ahead of all these clocks.
            latest = latest.max(self.clock.offset());
            self.oracle.lock().expect_offsets(-self.clock.steady(), latest);
            self.run_briefly().await;
        }
        // A step this small outlasts the probation, so it moves the stored times, which `step_back` tests.
        let is_small = (1..5 * MINUTE).contains(&(self.clock.offset() - right));
        if fastrand::u8(..3) > 0 || is_small {
            self.shut_down().await;
        }
        self.clock.set_offset(right);
        if self.replicas.is_empty() && fastrand::bool() {
            self.recover().await;
            self.oracle.lock().expect_offsets(right, right + 1_000);
            self.recover().await;
        } else {
            self.end_faults();
            self.pause(8_000).await;
            self.traffic(60, &[NETWORK, KILLS, REFUSALS]).await;
            self.follow_clock().await;
        }
        self.end_wrong_starts();
    }

    /// Starts with shorter retentions delete nothing, if one with the right retention follows.
    async fn wrong_retentions(&mut self) {
        self.note("wrong retentions");
        self.begin_wrong_starts().await;
        let right = (self.config, self.of_payments);
        for _ in 0..fastrand::u8(1..3) {
            self.shut_down().await;
            self.storage.lock().faults.count(Fault::WrongRetentionStart);
            let shorter =
                |span: Span| Span::from_secs(fastrand::u64(1..span.millis() as u64 / 1_000));
            self.config.retention = shorter(right.0.retention);
            self.of_payments.id_retention = shorter(right.1.id_retention);
            self.of_payments.correction_period = shorter(right.1.correction_period);
            self.changes_settings = true;
            self.run_briefly().await;
        }
        self.shut_down().await;
        (self.config, self.of_payments) = right;
        self.traffic(40, &[NETWORK, KILLS]).await;
        self.recover().await;
        self.end_wrong_starts();
    }

    /// One replica starts with other settings, and the others follow it. No probation overlaps with this, or an undo
    /// could bring back what the shorter of the two retentions had let expire.
    async fn new_settings(&mut self) {
        self.note("new settings");
        self.outlast_probation().await;
        self.wait(one_of(&[0, 3_000, MINUTE])).await;
        self.kill(0).await;
        (self.config, self.changes_settings) =
            (any_config((self.config.resolution, self.config.coarsens_with_age)), true);
        self.of_payments = any_payments_config(self.config.retention);
        self.workload.retention = self.config.retention;
        self.traffic(100, &[NETWORK, REFUSALS]).await;
        self.recover().await;
        self.outlast_probation().await;
    }

    /// Three of these end within one probation, which a restart does not renew.
    async fn run_briefly(&mut self) {
        let end = self.clock.steady() + BRIEF / 3;
        self.traffic(60, &[NETWORK, KILLS, REFUSALS]).await;
        self.end_faults();
        // A start that never logs anything leaves the next to be judged by itself.
        self.turn_ready().await;
        self.wait(one_of(&[0, end - self.clock.steady() - 10_000])).await;
        self.traffic(10, &[]).await;
    }

    async fn outlast_probation(&mut self) {
        self.wait(5 * MINUTE).await;
        self.write_one().await;
    }

    async fn begin_wrong_starts(&mut self) {
        self.workload.set_plain(true);
        self.write_one().await;
        self.oracle.lock().begin_wrong_starts();
    }

    fn end_wrong_starts(&mut self) {
        self.oracle
            .lock()
            .end_wrong_starts((self.config, self.of_payments), self.clock.now() + 1_000);
        self.workload.set_plain(false);
    }

    /// Gives the size of the step, which ends in 1970 at the earliest.
    fn step_clock(&mut self, step: Millis, fault: Fault) -> Millis {
        let step = step.max(MINUTE - self.clock.now());
        self.note(&format!("{fault:?} by {step} ms"));
        self.storage.lock().faults.count(fault);
        self.clock.set_offset(self.clock.offset() + step);
        step
    }
}

/// Of any magnitude, from `least` to forty days.
fn any_distance(least: Millis) -> Millis {
    least + fastrand::i64(0..one_of(&[1_000, 10_000, 10 * MINUTE, 120 * MINUTE, 40 * DAY]))
}

fn any_step(least: Millis) -> Millis {
    let distance = any_distance(least);
    one_of(&[distance, distance, distance, -distance, -distance, Millis::MIN])
}
