//! Bodies that deform: their anchors, and forces at a point of them.

use super::body::{Bodies, Kind};
use super::collider::Collider;
use super::{BodyId, BodyProperties, JointDef, JointEnd, Law, Locks, Simulation, Twist};
use crate::constraint::SixAxis;
use crate::model::PartState;
use crate::soft::{Flesh, Patch, Push};
use glam::DVec3;
use s2math::Pose;
use std::sync::{Arc, LazyLock};

/// The law of the joint between a frame and each of its anchors. It holds nothing, but keeps the two
/// in one island, and has the anchor's other joints solved directly.
pub(crate) static TETHER: LazyLock<Law> = LazyLock::new(|| Law::Relation(Arc::new(SixAxis)));

/// Of the velocities of some vertices.
type Changes = smallvec::SmallVec<[(usize, DVec3); 10]>;

/// Puts an anchor where its patch is, given the frame's body and collider.
pub(crate) fn place_anchor(
    bodies: &mut Bodies,
    id: u32,
    patch: &Patch,
    (frame, collider): (u32, &Collider),
) {
    let (frame, Some(flesh)) = (&bodies[frame], &collider.def.flesh) else { return };
    let state = PartState { pose: frame.pose, twist: frame.twist }.carrying(&collider.def.pose);
    let PartState { pose, twist } =
        patch.state(&state, Flesh::places(&collider.def.geometry), &flesh.velocities);
    let still_time = frame.still_time;
    let anchor = &mut bodies[id];
    (anchor.pose, anchor.twist, anchor.still_time) = (pose, twist, still_time);
}

impl Simulation {
    /// The collider of a body that deforms, and what it has to deform.
    fn flesh(&self, body: u32) -> Option<(&Collider, &Flesh)> {
        let body = Some(&self.state.bodies[body]).filter(|it| it.kind == Kind::Frame)?;
        let collider = &self.state.colliders[*body.colliders.first()?];
        Some((collider, collider.def.flesh.as_deref()?))
    }

    /// Makes a frame of the body of a collider that deforms.
    pub(super) fn admit_flesh(&mut self, collider: u32) {
        let Collider { def, body, .. } = &self.state.colliders[collider];
        if def.flesh.as_ref().is_some_and(|it| it.is_live) {
            self.state.bodies[*body].kind = Kind::Frame;
            self.state.softs.entry(*body).or_default();
        }
    }

    /// Whether a body is the frame of a cloth or a solid.
    pub fn deforms(&self, BodyId(id): BodyId) -> bool {
        self.state.bodies[id].kind == Kind::Frame
    }

    /// The anchors of such a body.
    pub(super) fn anchors(&self, body: u32) -> impl Iterator<Item = u32> {
        self.state.softs.get(&body).into_iter().flat_map(|soft| soft.anchors.iter().map(|it| it.1))
    }

    /// Where a joint must end, to hold such a body at a frame that is given in its collider's, at rest.
    pub fn anchor(&mut self, BodyId(body): BodyId, frame: Pose) -> Option<JointEnd> {
        let tissue = &self.flesh(body)?.1.tissue;
        let cell = tissue.cell_at(&tissue.geometry, frame.position);
        let frame = Patch::new(tissue, cell).rest.inverse_mul(&frame);
        let known =
            self.state.softs.get(&body)?.anchors.iter().find(|it| it.0 == cell).map(|it| it.1);
        Some(JointEnd {
            body: Some(BodyId(known.unwrap_or_else(|| self.add_anchor(body, cell)))),
            frame,
        })
    }

    fn add_anchor(&mut self, body: u32, cell: u32) -> u32 {
        let (properties, host) = (self.state.bodies[body].properties, self.state.bodies[body].host);
        let anchor = self.add_body(properties, Pose::IDENTITY, Twist::ZERO);
        self.state.bodies[anchor.0].kind = Kind::Anchor(body);
        self.state.softs.entry(body).or_default().anchors.push((cell, anchor.0));
        self.fit_anchors(body);
        if host != properties.home {
            self.succeed(&[anchor.0], host);
        }
        let ends =
            [BodyId(body), anchor].map(|body| JointEnd { body: Some(body), frame: Pose::IDENTITY });
        self.add_joint(JointDef::new(TETHER.clone(), ends));
        anchor.0
    }

    /// Gives a body's anchors the masses and the states of their patches.
    pub(super) fn fit_anchors(&mut self, body: u32) {
        let Some(tissue) = self.flesh(body).map(|it| it.1.tissue.clone()) else { return };
        let Some(soft) = self.state.softs.get_mut(&body).filter(|it| !it.anchors.is_empty()) else {
            return;
        };
        let patches = Vec::from_iter(soft.patches(&tissue).map(|(id, it)| (id, Arc::clone(it))));
        let mut users = vec![0.0; tissue.shares.len()];
        patches.iter().flat_map(|it| it.1.ids()).for_each(|vertex| users[vertex] += 1.0);
        let (whole, collider) =
            (self.state.bodies[body].properties, self.state.bodies[body].colliders[0]);
        for (id, patch) in &patches {
            let mass = whole.mass * patch.share
                / patch.ids().map(|vertex| users[vertex]).fold(1.0, f64::max);
            self.state.bodies[*id].properties = BodyProperties {
                mass,
                moments: patch.moments * mass,
                locks: Locks::default(),
                linear_damping: 0.0,
                angular_damping: 0.0,
                gravity_scale: 0.0,
                ..whole
            };
            place_anchor(
                &mut self.state.bodies,
                *id,
                patch,
                (body, &self.state.colliders[collider]),
            );
        }
        self.state.links.note_change();
    }

    /// Removes a body if it is an anchor on which no Constraint ends any more.
    pub(super) fn drop_idle_anchor(&mut self, id: u32) {
        let anchor = &self.state.bodies[id];
        if let (Kind::Anchor(body), 1) = (anchor.kind, anchor.joints.len()) {
            self.state.softs.entry(body).and_modify(|soft| soft.anchors.retain(|it| it.1 != id));
            self.remove_body(BodyId(id));
            self.fit_anchors(body);
        }
    }

    /// What a force or an impulse at a point in the world does to the vertices nearby, in the collider's axes.
    fn spread(&self, body: u32, point: DVec3, vector: DVec3) -> Option<(Pose, Changes)> {
        let (collider, Flesh { tissue, .. }) = self.flesh(body)?;
        let (frame, geometry, mut changes) =
            (&self.state.bodies[body], &collider.def.geometry, Changes::new());
        let pose = collider.pose(frame);
        let point = pose.inverse_transform_point(point);
        let patch = Patch::of_cell(tissue, tissue.cell_at(geometry, point));
        let specific = pose.rotation.conjugate() * vector / (patch.share * frame.properties.mass);
        patch.spread_from(Flesh::places(geometry), point, specific, |vertex, change| {
            changes.push((vertex, change))
        });
        changes.retain(|it| !tissue.is_pinned[it.0]);
        Some((pose, changes))
    }

    /// Adds a force at a point of a body that deforms, for the next step alone.
    pub fn press(&mut self, BodyId(body): BodyId, point: DVec3, force: DVec3) {
        let Some((pose, changes)) = self.spread(body, point, force) else { return };
        let time = self.settings_of(body).time_step;
        let push = |(vertex, change): (usize, DVec3)| Push {
            vertex: vertex as u32,
            acceleration: pose.rotation * change,
            time,
        };
        self.state.softs.entry(body).or_default().pushes.extend(changes.into_iter().map(push));
        self.state.network().wake(body);
    }

    /// Gives such a body an impulse at a point, or at its centre, and an angular impulse.
    pub fn poke(
        &mut self,
        BodyId(body): BodyId,
        point: Option<DVec3>,
        linear: DVec3,
        angular: DVec3,
    ) {
        let local = point.and_then(|point| self.spread(body, point, linear));
        let (frame, Some((collider, flesh))) = (&self.state.bodies[body], self.flesh(body)) else {
            return;
        };
        let (pose, mass, id) = (collider.pose(frame), frame.properties.mass, frame.colliders[0]);
        let mut velocities = flesh.velocities.clone();
        local
            .iter()
            .flat_map(|it| &it.1)
            .for_each(|&(vertex, change)| velocities[vertex] += change);
        let [own, turned] = flesh.take_rigid_motion(
            &collider.def.geometry,
            &mut velocities,
            pose.rotation.conjugate() * angular / mass,
        );
        let linear = if local.is_some() { pose.rotation * own.linear } else { linear / mass };
        let twist = frame.twist.add_scaled(
            Twist { linear, angular: pose.rotation * (own.angular + turned.angular) },
            1.0,
        );
        if let Some(flesh) = self.state.colliders[id].def.flesh.as_mut().filter(|_| twist.is_sane())
        {
            flesh.velocities = velocities;
        }
        self.state.colliders[id].measure();
        self.state.network().wake(body);
        self.set_twist(BodyId(body), twist);
    }
}
