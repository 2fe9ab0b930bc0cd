//! How a rigid body turns through a substep when nothing acts on it.

use crate::sim::BodyProperties;
use glam::DVec3;
use s2math::lanes::{Lanes, Quaternion, Vector3};

/// Euler's equations are ω̇x = `asymmetry`.x · ωy · ωz, and so on round.
#[inline]
pub(super) fn asymmetry(properties: &BodyProperties) -> DVec3 {
    let DVec3 { x, y, z } = properties.moments;
    // A lock on any axis takes up the gyroscopic torque.
    match properties.locks.rotation {
        // A link of a tree may have no inertia about an axis.
        [false, false, false] => {
            DVec3::new(y - z, z - x, x - y)
                / properties.moments.max(DVec3::splat(f64::MIN_POSITIVE))
        }
        _ => DVec3::ZERO,
    }
}

/// What damping at a rate leaves of a velocity after a substep.
#[inline]
pub(crate) fn decay(rate: f64, substep: f64) -> f64 {
    if rate > 0.0 { libm::exp(-rate * substep) } else { 1.0 }
}

/// A substep's turn, in world axes.
pub(super) struct Tumble<V> {
    pub turn: Quaternion<V>,
    pub mean_spin: Vector3<V>,
    pub spin_change: Vector3<V>,
}

#[inline(always)]
fn cross_terms<V: Lanes>(Vector3 { x, y, z }: Vector3<V>) -> Vector3<V> {
    Vector3::new(y * z, z * x, x * y)
}

/// The implicit midpoint rule on Euler's equations, which with a Cayley rotation keeps both energy
/// and angular momentum.
#[inline(always)]
pub(super) fn tumble<V: Lanes>(
    orientation: Quaternion<V>,
    spin: Vector3<V>,
    asymmetry: Vector3<V>,
    substep: V,
) -> Tumble<V> {
    // With seven rounds, what the iteration leaves undone damps a wobble, and never feeds one.
    const ROUNDS: usize = 7;
    // A round leaves about `pace` of the error. Past this, seven would drain a tumble in seconds.
    const BRISK: f64 = 0.125;
    const FURTHER_ROUNDS: usize = 16;
    let (one, half_step, speed_squared) = (V::splat(1.0), substep * V::splat(0.5), spin.dot(spin));
    // tan(x)/x, so that the Cayley rotation turns through the full angle.
    let x2 = (speed_squared * half_step * half_step).min(V::splat(2.0));
    let series = x2.mul_add(V::splat(17.0 / 315.0), V::splat(2.0 / 15.0));
    let half_step = half_step * x2.mul_add(x2.mul_add(series, V::splat(1.0 / 3.0)), one);
    let Vector3 { x, y, z } = asymmetry;
    let (most, none) = (x.abs().max(y.abs()).max(z.abs()), Vector3::zero());
    let wobbles = V::zero().less(most);
    if !V::any(wobbles) {
        // Adding zero gives the bits that such a body gets below, beside others.
        let mean_spin = spin + none;
        let turn = Quaternion::from_tangent(mean_spin * half_step);
        return Tumble { turn, mean_spin, spin_change: none };
    }
    // Past about a radian a substep the iteration would diverge, so the wobble is slowed.
    let pace = half_step * (most * speed_squared.sqrt());
    let gains = asymmetry * (half_step / (pace * V::splat(2.0)).max(one));

    let local = orientation.inverse().rotate(spin);
    let (mut middle, mut products) = (local, Vector3::zero());
    for _ in 0..ROUNDS {
        products = cross_terms(middle);
        middle = local.add_product(gains, products);
    }
    if V::any(V::splat(BRISK).less(pace)) {
        let mut closer = products;
        for _ in 0..FURTHER_ROUNDS {
            closer = cross_terms(local.add_product(gains, closer));
        }
        products = Vector3::select(V::splat(BRISK).less(pace), closer, products);
    }
    let half_change = Vector3::select(wobbles, orientation.rotate(gains.product(products)), none);
    let turn = Quaternion::from_tangent((spin + half_change) * half_step);
    Tumble {
        turn,
        mean_spin: spin + half_change,
        spin_change: half_change + turn.rotate(half_change),
    }
}
