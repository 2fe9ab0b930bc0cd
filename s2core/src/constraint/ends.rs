//! What a Constraint reads, what it writes, and the rows that joints are assembled from.

use s2math::Pose;
use s2math::lanes::{Lanes, Quaternion, Spatial, Vector3, atan2};
use s2math::wide;

/// A scalar function of two poses, and its derivative. With v and ω at the bodies' centres,
///
/// d`value`/dt = `linear` · (v_b − v_a) + `angular[1]` · ω_b − `angular[0]` · ω_a.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row<V> {
    pub value: V,
    pub linear: Vector3<V>,
    pub angular: [Vector3<V>; 2],
}

impl<V: Lanes> Row<V> {
    /// A row that depends on the relative rotation alone.
    #[inline(always)]
    fn rotation(value: V, direction: Vector3<V>) -> Self {
        Self { value, linear: Vector3::zero(), angular: [direction; 2] }
    }

    /// Zero where an axis of A and an axis of B are at right angles.
    #[inline(always)]
    pub fn square(of_a: Vector3<V>, of_b: Vector3<V>) -> Self {
        Self::rotation(of_a.dot(of_b), of_b.cross(of_a))
    }

    /// The angle about `axis` from an axis of A to one of B, in [-π, π], for an `axis` that the
    /// locks keep square to both.
    #[inline(always)]
    pub fn turn(axis: Vector3<V>, of_a: Vector3<V>, of_b: Vector3<V>) -> Self {
        wide!(V, { Self::rotation(atan2(axis.dot(of_a.cross(of_b)), of_a.dot(of_b)), axis) })
    }

    #[inline(always)]
    pub fn rate(&self, [a, b]: &[Spatial<V>; 2]) -> V {
        self.linear.dot(b.linear - a.linear)
            + (self.angular[1].dot(b.angular) - self.angular[0].dot(a.angular))
    }
}

/// The two frames of a joint, A and B, in world axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ends<V> {
    /// From each body's centre to its frame's origin.
    pub arms: [Vector3<V>; 2],
    /// From A's origin to B's.
    pub gap: Vector3<V>,
    pub rotations: [Quaternion<V>; 2],
}

impl Ends<f64> {
    /// From the frames' own poses, so that rows are about their origins.
    #[inline]
    pub fn between(a: Pose, b: Pose) -> Self {
        Self {
            arms: [Vector3::zero(); 2],
            gap: (b.position - a.position).into(),
            rotations: [a, b].map(|it| Quaternion::from_array(it.rotation.to_array())),
        }
    }

    /// From the bodies' poses, and the frames on them.
    pub fn from_poses(bodies: [Pose; 2], frames: [Pose; 2]) -> Self {
        let arms = [0, 1].map(|end| bodies[end].rotation * frames[end].position);
        let gap = (bodies[1].position - bodies[0].position) + (arms[1] - arms[0]);
        let rotation = |end: usize| (bodies[end].rotation * frames[end].rotation).to_array();
        Self {
            arms: arms.map(Vector3::from),
            gap: gap.into(),
            rotations: [0, 1].map(rotation).map(Quaternion::from_array),
        }
    }
}

/// The rotation from A to B as a twist about X, then a swing about an axis across X.
struct Swing<V> {
    /// The swing's axis in A's Y and Z, times the sine of half its angle.
    sines: [V; 2],
    /// The cosine of half its angle.
    cosine: V,
}

impl<V: Lanes> Ends<V> {
    #[inline(always)]
    fn relative(&self) -> Quaternion<V> {
        self.rotations[0].inverse() * self.rotations[1]
    }

    /// A's X, Y and Z axes.
    #[inline(always)]
    pub fn axes(&self) -> [Vector3<V>; 3] {
        self.rotations[0].axes()
    }

    /// The gap along a direction that is fixed in the world.
    #[inline(always)]
    pub fn gap_along(&self, direction: Vector3<V>) -> Row<V> {
        Row {
            value: self.gap.dot(direction),
            linear: direction,
            angular: [self.arms[0].cross(direction), self.arms[1].cross(direction)],
        }
    }

    /// The gap along a direction that turns with A.
    #[inline(always)]
    pub fn gap_along_axis(&self, axis: Vector3<V>) -> Row<V> {
        let mut row = self.gap_along(axis);
        row.angular[0] = row.angular[0].add_cross(self.gap, axis);
        row
    }

    /// Zero where the origins meet.
    #[inline(always)]
    pub fn meet(&self) -> [Row<V>; 3] {
        let ([a, b], zero, one) = (self.arms, V::zero(), V::splat(1.0));
        let vector = Vector3::new;
        [
            Row {
                value: self.gap.x,
                linear: vector(one, zero, zero),
                angular: [vector(zero, a.z, -a.y), vector(zero, b.z, -b.y)],
            },
            Row {
                value: self.gap.y,
                linear: vector(zero, one, zero),
                angular: [vector(-a.z, zero, a.x), vector(-b.z, zero, b.x)],
            },
            Row {
                value: self.gap.z,
                linear: vector(zero, zero, one),
                angular: [vector(a.y, -a.x, zero), vector(b.y, -b.x, zero)],
            },
        ]
    }

    /// Zero where all the axes agree, and nowhere else.
    #[inline(always)]
    pub fn align(&self) -> [Row<V>; 3] {
        let (relative, [x, y, z]) = (self.relative(), self.axes());
        let shorter_way = V::select(relative.scalar.less(V::zero()), V::splat(-2.0), V::splat(2.0));
        let error = relative.vector * shorter_way;
        [Row::rotation(error.x, x), Row::rotation(error.y, y), Row::rotation(error.z, z)]
    }

    /// Zero where the X axes agree, and nowhere else.
    #[inline(always)]
    pub fn align_x(&self) -> [Row<V>; 2] {
        let (Swing { sines, .. }, [_, y, z]) = (self.swing(), self.axes());
        [Row::rotation(sines[0] + sines[0], y), Row::rotation(sines[1] + sines[1], z)]
    }

    #[inline(always)]
    fn swing(&self) -> Swing<V> {
        let Quaternion { vector: Vector3 { x, y, z }, scalar: w } = self.relative();
        let cosine = w.mul_add(w, x * x).sqrt();
        // Swung half a turn, the twist is undefined: take it as zero.
        let defined = V::splat(1e-6).less(cosine);
        let scale = V::splat(1.0) / cosine;
        let sines = [
            V::select(defined, (w * y).sub_product(x, z) * scale, y),
            V::select(defined, w.mul_add(z, x * y) * scale, z),
        ];
        Swing { sines, cosine }
    }

    /// The angle about X, in [-π, π].
    #[inline(always)]
    pub fn twist(&self) -> Row<V> {
        wide!(V, {
            let Quaternion { vector: Vector3 { x, .. }, scalar: w } = self.relative();
            let half_angle = atan2(V::select(w.less(V::zero()), -x, x), w.abs());
            // The rate grows without bound as the swing nears half a turn; this caps it past 162°.
            let one_plus_cosine = (w.mul_add(w, x * x) * V::splat(2.0)).max(V::splat(0.05));
            let bisector = self.axes()[0] + self.rotations[1].axes()[0];
            Row::rotation(half_angle + half_angle, bisector * (V::splat(1.0) / one_plus_cosine))
        })
    }

    /// The Y and Z parts of the swing's rotation vector, and its angle, in [0, π].
    #[inline(always)]
    pub fn swings(&self) -> [Row<V>; 3] {
        wide!(V, {
            let (Swing { sines, cosine }, [_, y, z]) = (self.swing(), self.axes());
            let (sine, one) =
                (sines[0].mul_add(sines[0], sines[1] * sines[1]).sqrt(), V::splat(1.0));
            let angle = atan2(sine, cosine) * V::splat(2.0);
            let swung = V::splat(1e-9).less(sine);
            let axis_y = V::select(swung, sines[0] * (one / sine), one);
            let axis_z = V::select(swung, sines[1] * (one / sine), V::zero());
            let axis = (y * axis_y).add_scaled(z, axis_z);
            // Turning about this moves B's X axis round the cone, and the rotation vector sideways.
            let stretch =
                V::select(swung, angle / (sine * V::splat(2.0) * cosine.max(V::splat(0.1))), one);
            let round = self.rotations[1].axes()[0].cross(axis) * stretch;
            [
                Row::rotation(angle * axis_y, (axis * axis_y).add_scaled(round, -axis_z)),
                Row::rotation(angle * axis_z, (axis * axis_z).add_scaled(round, axis_y)),
                Row::rotation(angle, axis),
            ]
        })
    }
}
