//! Adding, changing and removing joints.

use super::body::Kind;
use super::edit_colliders::remove_one;
use super::joint::Joint;
use super::link::{Class, Link, NONE};
use super::{Axis, Elasticity, JointDef, JointForces, JointId, Prescription, Simulation, Softness};
use s2math::Pose;
use smallvec::SmallVec;

impl Simulation {
    /// Joins bodies, to each other or to the world.
    pub fn add_joint(&mut self, def: JointDef) -> JointId {
        let collide = def.collide;
        for body in def.ends.iter().filter_map(|end| end.body).filter(|_| def.law.is_flexure()) {
            self.state.bodies[body.0].has_flexure = true;
        }
        let id = self.state.joints.insert(Joint::new(def, &self.state.bodies));
        self.link_joint(id);
        if !collide {
            self.pair_ends_again(self.state.joints[id].def.ends);
        }
        JointId(id)
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, JointId(id): JointId) {
        self.unlink_joint(id);
        let def = self.state.joints.remove(id).def;
        if !def.collide {
            self.pair_ends_again(def.ends);
        }
        // An anchor's tie to its frame goes only with one of the two.
        let ends = def.all_ends().filter_map(|end| Some(end.body?.0));
        if !ends.clone().any(|body| self.state.bodies[body].kind == Kind::Frame) {
            for body in ends {
                if self.state.bodies.slab.contains(body) {
                    self.drop_idle_anchor(body);
                }
            }
        }
    }

    /// Changes what acts on one coordinate.
    pub fn set_joint_axis(&mut self, JointId(id): JointId, coordinate: usize, axis: Axis) {
        let joint = &mut self.state.joints[id];
        // Setting the same target at each frame must not keep a sleeper awake.
        let old = joint.def.axes.get(coordinate).copied().unwrap_or_default();
        if old != axis {
            if (old.stiffness(), old.armature) != (axis.stiffness(), axis.armature) {
                self.state.links.note_change();
            }
            joint.set_axis(coordinate, axis);
            self.state.links.set_class(joint.link, joint.class());
            self.wake_joint(id);
        }
    }

    /// Moves a joint's frames on their bodies.
    pub fn set_joint_frames(
        &mut self,
        JointId(id): JointId,
        frames: impl IntoIterator<Item = Pose>,
    ) {
        let JointDef { ends, more_ends, .. } = &mut self.state.joints[id].def;
        ends.iter_mut().chain(more_ends).zip(frames).for_each(|(end, frame)| end.frame = frame);
        self.state.links.note_change();
        self.wake_joint(id);
    }

    /// Moves the frames of a joint that only the direct Solver takes, and prescribes its first
    /// coordinates. It is for a joint that is awake and not absorbed, and doesn't keep that from
    /// falling asleep. Any other move of a frame makes a new plan, on which the Solvers rely.
    pub fn steer_joint(
        &mut self,
        JointId(id): JointId,
        frames: [Pose; 2],
        rows: &[Option<Prescription>],
    ) {
        let joint = &mut self.state.joints[id];
        joint.def.ends.iter_mut().zip(frames).for_each(|(end, frame)| end.frame = frame);
        for (coordinate, &prescription) in rows.iter().enumerate() {
            joint.set_axis(coordinate, Axis { prescription, ..Axis::default() });
        }
    }

    /// Makes a joint soft, or rigid.
    pub fn set_joint_softness(&mut self, JointId(id): JointId, softness: Option<Softness>) {
        let joint = &mut self.state.joints[id];
        joint.def.softness = softness.map(Box::new);
        self.state.links.set_class(joint.link, joint.class());
        self.wake_joint(id);
    }

    /// Changes the elasticity of a joint that has one.
    pub fn set_joint_elasticity(&mut self, JointId(id): JointId, elasticity: Elasticity) {
        self.state.joints[id].def.elasticity.iter_mut().for_each(|it| **it = elasticity);
    }

    /// Sets the [feed](JointDef::feed) of a joint.
    pub fn set_joint_feed(&mut self, JointId(id): JointId, feed: f64) {
        let joint = &mut self.state.joints[id];
        if std::mem::replace(&mut joint.def.feed, feed) != feed {
            self.state.links.set_class(joint.link, joint.class());
            self.wake_joint(id);
        }
    }

    /// Replaces what a joint's [`Relation`](super::Relation) remembers with as many numbers.
    pub fn set_joint_memory(&mut self, JointId(id): JointId, memory: &[f64]) {
        if let Some(related) = &mut self.state.joints[id].related {
            related.memory.copy_from_slice(memory);
            self.wake_joint(id);
        }
    }

    /// Says whether a joint's bodies collide.
    pub fn set_joint_collide(&mut self, JointId(id): JointId, collide: bool) {
        if std::mem::replace(&mut self.state.joints[id].def.collide, collide) != collide {
            self.pair_ends_again(self.state.joints[id].def.ends);
        }
    }

    /// Picks the whole turns that bring an angle nearest to `near`, if the coordinate winds.
    pub fn set_joint_turns(&mut self, JointId(id): JointId, coordinate: usize, near: f64) {
        if let Some(memory) = self.state.joints[id].memory.get_mut(coordinate) {
            memory.angle = near;
            self.wake_joint(id);
        }
    }

    /// Starts a new joint from the forces of one that had the same kind and axes.
    pub fn seed_joint(&mut self, JointId(id): JointId, forces: JointForces) {
        let joint = &mut self.state.joints[id];
        (joint.lock_forces, joint.load) = (forces.locks, forces.load);
        joint.related.iter_mut().for_each(|it| it.mean_lock_forces = forces.mean_locks);
        for (memory, old) in joint.memory.iter_mut().zip(forces.memory) {
            (memory.efforts, memory.mean_efforts) = (old.efforts, old.mean_efforts);
        }
    }

    fn wake_joint(&mut self, id: u32) {
        let link = self.state.joints[id].link;
        self.state.network().wake_link(link);
    }

    /// Each link starts from one body, which is dynamic if any is, so that they share an island.
    pub(super) fn link_joint(&mut self, id: u32) {
        let joint = &self.state.joints[id];
        let mut bodies = SmallVec::<[u32; 4]>::new();
        for body in joint.def.all_ends().map(|end| end.body.map_or(NONE, |body| body.0)) {
            bodies.extend(Some(body).filter(|body| !bodies.contains(body)));
        }
        if bodies.len() > 2 {
            let hub =
                bodies.iter().position(|&it| it != NONE && self.state.bodies[it].is_dynamic());
            bodies.swap(0, hub.unwrap_or(0));
        }
        let (class, mut next) = (joint.class(), NONE);
        for index in (1..bodies.len()).rev() {
            let (bodies, class) =
                ([bodies[0], bodies[index]], if index == 1 { class } else { Class::Bond });
            next = self.state.network().link(Link {
                bodies,
                item: id,
                next,
                class,
                ..Link::default()
            });
            for body in bodies.into_iter().filter(|&body| body != NONE) {
                self.state.bodies[body].joints.push(next);
            }
        }
        self.state.joints[id].link = next;
        self.reseat_joint(id);
        self.wake_joint(id);
    }

    pub(super) fn unlink_joint(&mut self, id: u32) {
        self.wake_joint(id);
        let mut link = self.state.joints[id].link;
        while link != NONE {
            let Link { bodies, next, .. } = self.state.links.remove(link);
            for body in bodies.into_iter().filter(|&body| body != NONE) {
                remove_one(&mut self.state.bodies[body].joints, link);
            }
            link = next;
        }
    }

    /// Either body finds every pair between the two; a dynamic one has far fewer to go through.
    fn pair_ends_again(&mut self, ends: [super::JointEnd; 2]) {
        if let [Some(a), Some(b)] = ends.map(|end| end.body) {
            let body = if self.state.bodies[b.0].is_dynamic() { b.0 } else { a.0 };
            self.pair_again(self.state.bodies.whole(body));
            let pairing = self.state.pairing();
            let flexures = [a.0, b.0].into_iter().flat_map(|body| pairing.flexures(body));
            for skin in flexures.map(|[_, skin]| skin).collect::<SmallVec<[u32; 4]>>() {
                self.pair_again(skin);
            }
        }
    }
}
