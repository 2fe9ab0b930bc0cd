//! Trees of parts that their joints' coordinates place, and the states nearest to any others.

use super::object::Child;
use super::{Tie, Universe};
use crate::model::{Member, PartState};
use crate::sim::{Locks, Motion, Twist};
use crate::tree::{Element, LinkDef, Tree, UNLIMITED, Workspace};
use glam::{BVec3, DMat3, DVec3};
use s2math::spatial::ForceVector;
use s2math::{MassProperties, Pose};
use s2utils::Key;

/// The coordinates of a base, which come first: those of [`Element::FREE`].
pub(super) const BASE: usize = 6;

/// Some parts of an Object as a tree, in a state of its own that has every joint closed.
///
/// Its base is the centre of mass of its first body, in world axes, as that is what a lock holds.
#[derive(Default)]
pub(super) struct Linkage {
    /// By link.
    pub parts: Vec<Key>,
    /// By link, the state that the linkage was read from, which its joints need not allow.
    pub members: Vec<Member>,
    pub speeds: Vec<f64>,
    pub held: Vec<bool>,
    pub coordinates: Vec<f64>,
    /// Leaders first. It moves only as these allow.
    ties: Vec<Tie<usize>>,
    tree: Tree,
    workspace: Workspace,
}

impl Universe {
    /// Divides an Object's parts, in these states, into trees. A tree goes on through the frozen
    /// joints, which stay as they are now, and through those that it `spans`.
    pub(super) fn linkages(
        &self,
        object: Key,
        members: &[Member],
        spans: impl Fn(Key) -> bool,
    ) -> Vec<Linkage> {
        let record = &self.objects[object];
        let (settings, leaders) = (&record.settings, record.leaders(&record.settings));
        let mut masses = vec![MassProperties::ZERO; members.len()];
        for ((part, member), &leader) in record.parts().zip(members).zip(&leaders) {
            let place = self.part_pose(record.part(leader)).inverse_mul(&self.part_pose(part));
            masses[leader] = masses[leader] + member.mass.transformed(&place);
        }
        let locks = match settings.motion_of(true) {
            Motion::Static => Locks { translation: [true; 3], rotation: [true; 3] },
            _ => settings.locks_of(true, self.plane_normal),
        };
        let mut linkages = vec![Linkage::new(record.root, members[0], masses[0].center, locks)];
        // For each part, its linkage and its link there.
        let mut places = vec![(0, 0)];
        for (child, index) in record.children().iter().zip(1..) {
            let (member, is_frozen) = (members[index], leaders[index] != index);
            if is_frozen || spans(child.joint) {
                let (linkage, parent) = places[child.parent];
                places.push((linkage, linkages[linkage].parts.len()));
                self.extend(&mut linkages[linkage], parent, child, member, is_frozen);
            } else {
                places.push((linkages.len(), 0));
                let center = masses[index].center;
                let locks = settings.locks_of(false, self.plane_normal);
                linkages.push(Linkage::new(child.part, member, center, locks));
            }
        }
        linkages.iter_mut().for_each(Linkage::place);
        linkages
    }

    fn extend(
        &self,
        linkage: &mut Linkage,
        parent: usize,
        &Child { part, joint, ref law, .. }: &Child,
        member: Member,
        is_frozen: bool,
    ) {
        let mut frames = self.joints[joint].pair().map(|site| site.frame);
        let elements = law.elements().filter(|_| !is_frozen).unwrap_or_default();
        if is_frozen {
            let place = self.part_pose(linkage.parts[parent]).inverse_mul(&self.part_pose(part));
            frames = [place, Pose::IDENTITY];
        } else {
            let states = [linkage.members[parent].state, member.state];
            let ends = [0, 1].map(|end| states[end].carrying(&frames[end]));
            self.read_joint(joint, ends, |coordinate, speed| {
                linkage.coordinates.push(coordinate);
                linkage.speeds.push(speed);
            });

            linkage.held.resize(linkage.speeds.len(), false);
        }
        let def = LinkDef { parent: Some(parent), frames, elements, mass: member.mass };
        let first = linkage.tree.dof_count();
        linkage.tree.push(def, |_| UNLIMITED);
        for dof in first..linkage.tree.dof_count() {
            linkage.tree.set_armature(dof, self.joint_axis(joint, dof - first).armature);
        }
        linkage.parts.push(part);
        linkage.members.push(member);
    }
}

impl Linkage {
    /// `center` is that of the first body's mass, in the part's frame.
    fn new(part: Key, member: Member, center: DVec3, locks: Locks) -> Self {
        let on_part = Pose::new(center, member.state.pose.rotation.conjugate());
        let PartState { pose, twist } = member.state.carrying(&on_part);
        let held = [locks.translation, locks.rotation].concat();
        let speeds = [twist.linear.to_array(), twist.angular.to_array()].into_iter().flatten();
        let mut tree = Tree::default();
        let frames = [Pose::from_position(pose.position), on_part];
        let def = LinkDef { parent: None, frames, elements: Element::FREE, mass: member.mass };
        tree.push(def, |_| UNLIMITED);
        Self {
            parts: vec![part],
            members: vec![member],
            speeds: speeds.zip(&held).map(|(it, &held)| if held { 0.0 } else { it }).collect(),
            held,
            coordinates: vec![0.0; BASE],
            ties: Vec::new(),
            tree,
            workspace: Workspace::default(),
        }
    }

    /// Whether it is more than one body.
    pub fn has_joints(&self) -> bool {
        self.speeds.len() > BASE
    }

    /// Holds the base or lets it go, whatever its locks.
    pub fn hold_base(&mut self, held: bool) {
        self.held[..BASE].fill(held);
    }

    /// Takes on ties, leaders first, and puts each follower where its leader says.
    pub fn tie(&mut self, ties: impl Iterator<Item = Tie<usize>>) {
        self.ties.extend(ties);
        for &Tie { follower, leader, ratio, offset } in &self.ties {
            self.coordinates[follower] = ratio * self.coordinates[leader] + offset;
            self.speeds[follower] = ratio * self.speeds[leader];
        }
        self.place();
    }

    /// Takes the joints' coordinates and speeds from another linkage of the same parts.
    pub fn start_from(&mut self, other: Self) {
        self.coordinates[BASE..].copy_from_slice(&other.coordinates[BASE..]);
        self.speeds = other.speeds;
        self.place();
    }

    /// Brings the links to the coordinates and speeds.
    pub fn place(&mut self) {
        self.workspace.place(&self.tree, &self.coordinates);
        self.workspace.set_speeds(&self.tree, &self.speeds);
    }

    pub fn state(&self, link: usize) -> PartState {
        self.workspace.state(&self.tree, link)
    }

    /// Each link as it was read, and as it is.
    fn pairs(&self) -> impl Iterator<Item = (&Member, Member)> {
        let members = self.members.iter().enumerate();
        members.map(|(link, old)| (old, Member { state: self.state(link), ..*old }))
    }

    /// A sum over the mass, per kilogram, along the axes on which the base is free.
    fn free_mean(&self, sum: DVec3) -> DVec3 {
        let mass: f64 = self.members.iter().map(|member| member.mass.mass).sum();
        let held = BVec3::new(self.held[0], self.held[1], self.held[2]);
        if mass > 0.0 { DVec3::select(held, DVec3::ZERO, sum / mass) } else { DVec3::ZERO }
    }

    /// Shifts it to the centre of mass that it had before its joints were closed, if it is free to.
    pub fn keep_center(&mut self) {
        let moments = self.pairs().map(|(old, new)| (old.center() - new.center()) * old.mass.mass);
        self.free_mean(moments.sum()).write_to_slice(&mut self.coordinates);
        self.place();
    }

    /// Takes the motion nearest to the members' in kinetic energy: u = (JᵀMJ)⁻¹JᵀMv. Only the
    /// momentum that the links lack is passed through the tree, so a motion that it allows is kept
    /// even where it moves no mass.
    pub fn keep_momentum(&mut self) {
        let drift = self.free_mean(self.members.iter().map(|it| it.momentum().0).sum());
        let lacking = |(old, new): (&Member, Member)| {
            let ((linear, spin), (new_linear, new_spin)) = (old.momentum(), new.momentum());
            // Momentum acts where it was. The drift's moments add up to nothing, and would only
            // bend the joints of whatever is fast.
            let moment = (old.center() - new.center()).cross(linear - drift * old.mass.mass);
            ForceVector { angular: spin - new_spin + moment, linear: linear - new_linear }
                .seen_at(new.arm())
        };
        let impulses: Vec<_> = self.pairs().map(lacking).enumerate().collect();
        self.strike(&impulses);
    }

    /// Applies impulses, each to a link and about its origin.
    pub fn strike(&mut self, impulses: &[(usize, ForceVector)]) {
        let changes = self.response(impulses);
        self.speeds.iter_mut().zip(changes).for_each(|(speed, change)| *speed += change);
        self.workspace.set_speeds(&self.tree, &self.speeds);
    }

    fn response(&mut self, impulses: &[(usize, ForceVector)]) -> Vec<f64> {
        let mut respond = |impulses: &[_], efforts: &[_]| {
            let mut changes = vec![0.0; self.speeds.len()];
            self.workspace.respond(&self.tree, &self.held, impulses, efforts, &mut changes);
            changes
        };
        // What an impulse in each tie does, with the ties before it held.
        let mut answers: Vec<Vec<f64>> = Vec::new();
        let hold = |mut changes: Vec<f64>, answers: &[Vec<f64>]| {
            for (tie, answer) in self.ties.iter().zip(answers) {
                let slip = |speeds: &[f64]| speeds[tie.follower] - tie.ratio * speeds[tie.leader];
                let impulse = if slip(answer) > 0.0 { slip(&changes) / slip(answer) } else { 0.0 };
                changes.iter_mut().zip(answer).for_each(|(change, it)| *change -= impulse * it);
            }
            changes
        };
        for tie in &self.ties {
            let alone = respond(&[], &[(tie.follower, 1.0), (tie.leader, -tie.ratio)]);
            answers.push(hold(alone, &answers));
        }
        hold(respond(impulses, &[]), &answers)
    }

    /// Goes to the coordinates nearby at which its mass is nearest to the members', in the mean
    /// square: Gauss-Newton steps, each halved until it helps.
    pub fn approach(&mut self) {
        const MOST_STEPS: usize = 100;
        const MOST_HALVINGS: i32 = 30;
        /// In radians. A longer step could land whole turns away, where the misfit is no greater.
        const MOST_TURN: f64 = 1.0;
        let (mut distance, mut pulls) = self.misfit();
        'steps: for _ in 0..MOST_STEPS {
            let (start, step) = (self.coordinates.clone(), self.response(&pulls));
            self.workspace.set_speeds(&self.tree, &step);
            let turns = (0..self.parts.len()).map(|link| self.state(link).twist.angular.length());
            let share = MOST_TURN / turns.fold(MOST_TURN, f64::max);
            for halvings in 0..MOST_HALVINGS {
                self.tree.advance(&mut self.coordinates, &step, libm::scalbn(share, -halvings));
                self.place();
                let trial = self.misfit();
                if trial.0 < distance {
                    (distance, pulls) = trial;
                    continue 'steps;
                }
                self.coordinates.copy_from_slice(&start);
            }
            break;
        }
        self.place();
    }

    /// ∫|x − x′|² dm, and the pull on each link of unit springs from all its mass to the member's.
    fn misfit(&self) -> (f64, Vec<(usize, ForceVector)>) {
        let mut distance = 0.0;
        let pull = |(old, new): (&Member, Member)| {
            let MassProperties { mass, inertia, .. } = old.mass;
            let spread = DMat3::IDENTITY * (inertia.diagonal().element_sum() / 2.0) - inertia;
            let axes = DMat3::from_quat(new.state.pose.rotation);
            let turn = DMat3::from_quat(old.state.pose.rotation) - axes;
            let (shift, weighted) = (old.center() - new.center(), turn * spread);
            distance += mass * shift.length_squared()
                + (0..3).map(|axis| turn.col(axis).dot(weighted.col(axis))).sum::<f64>();
            let angular = (0..3).map(|axis| axes.col(axis).cross(weighted.col(axis))).sum();
            ForceVector { angular, linear: shift * mass }.seen_at(new.arm())
        };
        let pulls = self.pairs().map(pull).enumerate().collect();
        (distance, pulls)
    }

    /// The first link that is further than this from its member, in pose or else in velocity. It
    /// comes with the differences, linear and angular.
    pub fn first_misfit(&self, in_pose: bool, bounds: [f64; 2]) -> Option<(Key, [f64; 2])> {
        let differences = self.pairs().map(|(Member { state: old, .. }, Member { state, .. })| {
            let turn = old.pose.rotation * state.pose.rotation.conjugate();
            let Twist { linear, angular } = match in_pose {
                true => Twist {
                    linear: old.pose.position - state.pose.position,
                    angular: s2math::rotation::to_vector(turn),
                },
                false => old.twist.add_scaled(state.twist, -1.0),
            };
            [linear.length(), angular.length()]
        });
        let mut all = self.parts.iter().copied().zip(differences);
        all.find(|(_, [linear, angular])| *linear > bounds[0] || *angular > bounds[1])
    }
}
