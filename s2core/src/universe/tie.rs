//! Ties: couplings that belong to an Object, in which one coordinate follows another.

use super::coupling::terms;
use super::{ChildDef, JointSpec, Universe};
use crate::constraint::{Coupling, CouplingKind};
use crate::sim::Motion;
use s2utils::Key;
use std::collections::BTreeMap;

/// `follower = ratio · leader + offset`. No coordinate follows two, or itself.
#[derive(Clone, Copy, Debug)]
pub struct Tie<C> {
    /// A coordinate of a joint that has no ball in it.
    pub follower: C,
    /// Another such.
    pub leader: C,
    /// Not zero.
    pub ratio: f64,
    /// In the follower's unit.
    pub offset: f64,
}

/// A tie to add. Each coordinate is the index of a joint, and its own index there.
pub type TieDef = Tie<(usize, usize)>;

/// Orders ties so that each comes after the one that its leader follows. Gives the index of a tie
/// that is on a circle, or that follows one, if there is any.
pub fn leaders_first<C: Copy + Ord>(ties: &[Tie<C>]) -> Result<Vec<Tie<C>>, usize> {
    let mut waiting: BTreeMap<C, usize> = ties.iter().map(|tie| tie.follower).zip(0..).collect();
    let (mut ordered, mut chain) = (Vec::new(), Vec::new());
    for (index, tie) in ties.iter().enumerate() {
        let mut next = tie.follower;
        while let Some(found) = waiting.remove(&next) {
            chain.push(ties[found]);
            next = ties[found].leader;
        }
        if chain.iter().any(|tie| tie.follower == next) {
            return Err(index);
        }
        ordered.extend(chain.drain(..).rev());
    }
    Ok(ordered)
}

impl TieDef {
    /// Has the follower start as the leader says, and gives its position and speed.
    pub fn start(&self, children: &mut [ChildDef], starts: &mut Starts) -> [f64; 2] {
        let mut read = |(joint, _): (usize, usize)| {
            starts.entry(joint).or_insert_with(|| children[joint].starting_coordinates()).clone()
        };
        let ([position, speed], mut own) = (read(self.leader)[self.leader.1], read(self.follower));
        let (joint, index) = self.follower;
        let start = [self.ratio * position + self.offset, self.ratio * speed];
        own[index] = start;
        children[joint].start = children[joint].joint.law.state_at(&own);
        starts.insert(joint, own);
        start
    }
}

/// For some joints, by index, the position and speed at which each coordinate starts.
pub type Starts = BTreeMap<usize, Vec<[f64; 2]>>;

impl ChildDef {
    fn starting_coordinates(&self) -> Vec<[f64; 2]> {
        let (joint, twists) = (&self.joint, [Default::default(), self.start.twist]);
        let rows = joint.rows_at(&self.start.pose);
        let read = |index| {
            [joint.position(&self.start.pose, index), rows.rate(joint.law.locks() + index, twists)]
        };
        (0..joint.law.dof_count()).map(read).collect()
    }
}

impl Universe {
    /// Records a tie of a parked Object, whose follower starts where it should but for whole turns.
    pub(super) fn add_tie(&mut self, object: Key, tie: TieDef) {
        let [follower, leader] =
            [tie.follower, tie.leader].map(|it| self.objects[object].children()[it.0].joint);
        let near = tie.ratio * self.joint_coordinate(leader, tie.leader.1).position + tie.offset;
        self.set_joint_turns(follower, tie.follower.1, near);
        let sources = [(leader, tie.leader.1, -tie.ratio), (follower, tie.follower.1, 1.0)];
        let law = self.coupling(CouplingKind::General, &sources, Some(tie.offset)).into();
        self.insert_coupling(JointSpec::bare(law), &[leader, follower], true);
    }

    /// Each is found from its follower.
    fn tie_keys(&self, object: Key) -> impl Iterator<Item = Key> {
        self.objects[object].joints().flat_map(move |joint| {
            let is_tie =
                move |&it: &Key| self.joints[it].inner && self.couplings.sources(it)[1] == joint;
            self.couplings.of(joint).into_iter().filter(is_tie)
        })
    }

    /// How many of an Object's ties are counted against its coordinates, as its Model absorbs the
    /// joints of their followers. They are rows all the same.
    pub(super) fn absorbed_ties(&self, object: Key) -> usize {
        let settings = &self.objects[object].settings;
        let (model, follower) = (settings.model.get(), |tie| self.couplings.sources(tie)[1]);
        let is_absorbed = |&tie: &Key| model.absorbs(&self.joints[follower(tie)].law);
        self.tie_keys(object)
            .filter(|tie| settings.motion == Motion::Dynamic && is_absorbed(tie))
            .count()
    }

    /// An Object's ties, by the indices of its generalised coordinates, leaders first.
    pub fn ties(&self, object: Key) -> Vec<Tie<usize>> {
        if self.tie_keys(object).next().is_none() {
            return Vec::new();
        }
        let mut firsts = BTreeMap::new();
        for (index, freedom) in self.freedoms(object).enumerate() {
            firsts.entry(freedom.joint).or_insert(index);
        }
        let describe = |tie: Key| {
            let (law, sources) = (&self.joints[tie].law, self.couplings.sources(tie));
            let [leader, follower] =
                [0, 1].map(|term| firsts[&Some(sources[term])] + terms(law)[term].coordinate);
            let offset = law.relation::<Coupling>().and_then(|it| it.sum).unwrap_or_default();
            Tie { follower, leader, ratio: -terms(law)[0].factor, offset }
        };
        leaders_first(&self.tie_keys(object).map(describe).collect::<Vec<_>>()).unwrap_or_default()
    }

    /// Removes the ties whose follower is in this Object, and whose leader no longer is.
    pub(super) fn cut_ties(&mut self, object: Key) {
        let is_cut = |&tie: &Key| {
            self.joints[tie].sites[0].part.is_some_and(|part| self.parts[part].object != object)
        };
        for tie in self.tie_keys(object).filter(is_cut).collect::<Vec<_>>() {
            self.remove_joint(tie);
        }
    }
}
