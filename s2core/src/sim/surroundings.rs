//! What is near one collider now, whether or not a step has found a contact with it.

use super::pair::Purpose;
use super::{ColliderId, ContactEdit, ContactHook, Owner, Simulation};
use cold::{ContactQuery, ContactScratch, Manifold, PairCache, Sweep};
use glam::DVec3;
use std::ops::ControlFlow;

/// A place where a collider could touch one of another Object.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    /// Of the other.
    pub owner: Owner,
    /// Its triangle or child.
    pub piece: u32,
    /// Out of the other.
    pub normal: DVec3,
    /// Zero if they overlap.
    pub gap: f64,
    /// The other's nearest point.
    pub point: DVec3,
    /// The highest of its points that are within reach.
    pub crest: DVec3,
    /// Of its body, at `point`.
    pub velocity: DVec3,
    /// What a hook adds to that, for its surface.
    pub belt: DVec3,
}

/// Buffers for [`Simulation::surroundings`].
#[derive(Default)]
pub struct Feelers {
    scratch: ContactScratch,
    manifolds: Vec<Manifold>,
    others: Vec<u32>,
}

impl Simulation {
    /// Calls `found`, in a fixed order, for all that a collider would meet within `margin`.
    pub fn surroundings(
        &self,
        ColliderId(id): ColliderId,
        (margin, up): (f64, DVec3),
        hook: Option<&dyn ContactHook>,
        Feelers { scratch, manifolds, others }: &mut Feelers,
        mut found: impl FnMut(Neighbour),
    ) {
        let (own, pose) = (&self.state.colliders[id], self.collider_pose(ColliderId(id)));
        others.clear();
        self.state.broad_phase.overlapping(&own.def.geometry.aabb(&pose).grown(margin), |other| {
            others.push(other);
            ControlFlow::Continue(())
        });
        others.sort_unstable();
        let length_scale = self.settings().length_scale;
        for &other_id in others.iter() {
            let other = &self.state.colliders[other_id];
            let (owners, body) = ([other.def.owner, own.def.owner], &self.state.bodies[other.body]);
            let purpose = self.state.pairing().purpose([other_id, id]);
            let Some(Purpose::Contact { hooks, .. }) = purpose else { continue };
            let hook = hook.filter(|_| hooks);
            if owners[0].object == owners[1].object
                || hook.is_some_and(|it| !it.keeps_pair(&owners))
            {
                continue;
            }
            cold::manifolds(
                &other.def.geometry,
                &Sweep::still(other.pose(body)),
                &own.def.geometry,
                &Sweep::still(pose),
                ContactQuery { margin, continuous: false, length_scale },
                &mut PairCache::default(),
                scratch,
                manifolds,
            );
            for manifold in manifolds.iter() {
                let Manifold { normal, pieces, .. } = *manifold;
                let points = manifold.points().iter();
                let points =
                    points.map(|it| (it.separation, it.position - normal * (it.separation / 2.0)));
                let nearest = points.clone().min_by(|a, b| a.0.total_cmp(&b.0));
                let highest = points.max_by(|a, b| up.dot(a.1 - b.1).total_cmp(&0.0));
                let (Some((separation, point)), Some((_, crest))) = (nearest, highest) else {
                    continue;
                };
                let velocity = body.twist.at(point - body.pose.position);
                let material = other.def.material_of(pieces[0]).against(&own.def.material);
                let mut edit = ContactEdit {
                    normal,
                    point,
                    separation,
                    relative_velocity: self.state.bodies[own.body].twist.linear - velocity,
                    pieces,
                    enabled: true,
                    friction: material.friction,
                    restitution: material.restitution,
                    surface_velocity: DVec3::ZERO,
                };
                hook.inspect(|hook| hook.adjust(&owners, &mut edit));
                if edit.enabled {
                    let (gap, belt) = (separation.max(0.0), -edit.surface_velocity);
                    let (owner, piece) = (owners[0], pieces[0]);
                    found(Neighbour { owner, piece, normal, gap, point, crest, velocity, belt });
                }
            }
        }
    }
}
