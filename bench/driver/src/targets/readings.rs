//! The ratios that the targets are about.

use bench_scenes::{Purpose, SCENES, Variation};

use crate::engines::ENGINES;
use crate::outcome::Outcome;
use crate::output::thread_count;

/// One ratio, from one or two of Saphyre2's outcomes.
pub struct Reading {
    pub value: f64,
    pub source: String,
    pub is_inside_gates: bool,
    /// True also where peers have no part in it.
    pub has_every_peer: bool,
}

/// The outcomes of one variation. A list of readings has one for 1 thread and one for 2, each
/// `None` if what it needs was not run.
pub struct Readings<'a> {
    pub outcomes: &'a [Outcome],
    pub variation: Option<Variation>,
}

impl Readings<'_> {
    /// The fastest peer's time over ours.
    pub fn lead(&self, scene: &str) -> Vec<Option<Reading>> {
        self.each(scene, |ours| {
            let peer = ours.fastest_peer(self.outcomes)?;
            Some(self.against(peer, ours, peer.step_seconds / ours.step_seconds))
        })
    }

    /// Our memory over the leanest peer's.
    pub fn memory_over_peers(&self, scene: &str) -> Vec<Option<Reading>> {
        self.each(scene, |ours| {
            let peer = ours.peers(self.outcomes).min_by_key(|peer| peer.peak_bytes)?;
            Some(self.against(peer, ours, ours.peak_bytes? as f64 / peer.peak_bytes? as f64))
        })
    }

    pub fn time(&self, scene: &str, base: &str) -> Vec<Option<Reading>> {
        self.each(scene, |ours| {
            let base = self.ours(base, ours.threads)?;
            Some(among(&[ours, base], ours.step_seconds / base.step_seconds))
        })
    }

    pub fn memory(&self, scene: &str, base: &str) -> Vec<Option<Reading>> {
        self.each(scene, |ours| {
            let base = self.ours(base, ours.threads)?;
            Some(among(&[ours, base], ours.peak_bytes? as f64 / base.peak_bytes? as f64))
        })
    }

    pub fn worst_step(&self, scene: &str) -> Vec<Option<Reading>> {
        self.each(scene, |ours| Some(among(&[ours], ours.worst_step?)))
    }

    /// Our time on one thread over that on two.
    pub fn gain(&self, scene: &str) -> Option<Reading> {
        let (one, two) = (self.ours(scene, 1)?, self.ours(scene, 2)?);
        Some(among(&[two, one], one.step_seconds / two.step_seconds))
    }

    pub fn every_gain(&self) -> Vec<Option<Reading>> {
        let scenes =
            SCENES.iter().filter(|it| self.variation.is_none() || it.purpose == Purpose::Speed);
        scenes.map(|scene| self.gain(scene.name)).collect()
    }

    fn ours(&self, scene: &str, threads: usize) -> Option<&Outcome> {
        let wanted = (scene, self.variation, threads);
        let mut ours = self.outcomes.iter().filter(|outcome| !outcome.engine.is_peer);
        ours.find(|it| (it.scene.name, it.scene.variation, it.threads) == wanted)
    }

    fn each(
        &self,
        scene: &str,
        read: impl Fn(&Outcome) -> Option<Reading>,
    ) -> Vec<Option<Reading>> {
        [1, 2].map(|threads| read(self.ours(scene, threads)?)).into()
    }

    fn against(&self, peer: &Outcome, ours: &Outcome, value: f64) -> Reading {
        let expected = ENGINES.iter().filter(|it| it.is_peer && (it.runs)(&ours.scene)).count();
        let reading = among(&[ours], value);
        Reading {
            source: format!("{}, against {}", reading.source, peer.engine.name),
            has_every_peer: ours.peers(self.outcomes).count() >= expected,
            ..reading
        }
    }
}

/// A reading from `outcomes`, which is named after the first.
fn among(outcomes: &[&Outcome], value: f64) -> Reading {
    Reading {
        value,
        source: format!("{}, {}", outcomes[0].scene.name, thread_count(outcomes[0].threads)),
        is_inside_gates: outcomes.iter().all(|outcome| outcome.passes()),
        has_every_peer: true,
    }
}
