//! Coordinates that follow others. Only inverse kinematics heeds them.

use super::Tree;

/// A coordinate that is `ratio` times that of `leader`, plus `offset`. The leader follows no other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Follower {
    pub leader: usize,
    pub ratio: f64,
    pub offset: f64,
}

impl Tree {
    /// Has one screw's coordinate follow another's, whose own tie must have been given first. The
    /// follower's limits pass to its leader, unless that would leave it no room.
    pub fn tie(&mut self, follower: usize, leader: usize, ratio: f64, offset: f64) {
        let above = self.source(leader);
        let (leader, offset, ratio) =
            (above.leader, ratio * above.offset + offset, ratio * above.ratio);
        self.followers.resize(self.dof_count(), None);
        self.followers[follower] = Some(Follower { leader, ratio, offset });

        let [own, leading] = [follower, leader].map(|dof| self.factor_of(dof));
        self.factors[leading].leads = true;
        let [first, second] = self.factors[own].limits[0].map(|it| (it - offset) / ratio);
        let limits = &mut self.factors[leading].limits[0];
        let shared = [limits[0].max(first.min(second)), limits[1].min(first.max(second))];
        if shared[0] <= shared[1] {
            *limits = shared;
        }
    }

    /// What a coordinate follows, which may be itself.
    pub(super) fn source(&self, dof: usize) -> Follower {
        let alone = Follower { leader: dof, ratio: 1.0, offset: 0.0 };
        self.followers.get(dof).copied().flatten().unwrap_or(alone)
    }

    /// Puts each follower where its leader says.
    pub(super) fn follow(&self, coordinates: &mut [f64]) {
        for (dof, follower) in self.followers.iter().enumerate() {
            if let Some(Follower { leader, ratio, offset }) = *follower {
                coordinates[dof] = ratio * coordinates[leader] + offset;
            }
        }
    }
}
