//! Puts back a link that has crossed a wall in mid-step, where its tree can't be shifted as a whole.

use super::Universe;
use crate::sim::BodyId;

/// How many times its own mass such a link weighs, when its tree is fitted to where it must be.
const INSISTENCE: f64 = 1e6;

impl Universe {
    pub(super) fn put_strays_back(&mut self) {
        let mut strays = self.sim.strays().to_vec();
        let owner = |universe: &Self, body: BodyId| universe.sim.properties(body).owner;
        strays.sort_by_key(|&(body, _)| owner(self, body));
        while let Some(&(last, _)) = strays.last() {
            let object = owner(self, last);
            let own = strays.split_off(strays.partition_point(|it| owner(self, it.0) < object));
            let mut members = self.members(object);
            for (part, member) in self.objects[object].parts().zip(&mut members) {
                if let Some((_, back)) = own.iter().find(|it| self.parts[part].body() == Some(it.0))
                {
                    member.state.pose.position -= *back;
                    member.mass.mass *= INSISTENCE;
                }
            }
            self.approach_members(object, &members);
        }
    }
}
