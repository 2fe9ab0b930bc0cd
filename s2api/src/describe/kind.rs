//! The kinds of joint, and the coordinates of each.

/// The motion that a [`Joint`](crate::Joint) or [`Constraint`](crate::Constraint) leaves free.
///
/// It joins two frames, whose X axes are its axis. Its coordinates measure the second frame in the
/// first, and are zero when the two coincide. They are in radians or metres, and their efforts in
/// N·m or newtons.
///
/// A spring, damper or friction that is set on a whole joint acts on its *main coordinates*: the
/// lengths if it has any, and else the angles, but for a ball's `swing`. So on a wheel it acts on
/// the suspension alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// Any rotation. Coordinates: `twist` about the axis, `swing_y` and `swing_z` away from it,
    /// and `swing`, the angle between the two frames' axes.
    Ball,
    /// Rotation about the axis. Coordinate: `angle`, which counts whole turns.
    Hinge,
    /// Translation along the axis. Coordinate: `offset`.
    Slider,
    /// None.
    Fixed,
    /// All, but for what the settings of the coordinate `distance` take away.
    Distance,
    /// Rotation about the axis, then about the Y axis as that has turned it. Coordinates:
    /// `angle_x` and `angle_y`, which count whole turns.
    Universal,
    /// Translation across the axis, then rotation about it. Coordinates: `offset_y`, `offset_z`,
    /// and `angle`, which counts whole turns.
    Planar,
    /// Translation along the axis and rotation about it. Coordinates: `offset`, and `angle`, which
    /// counts whole turns.
    Cylindrical,
    /// Translation along Y, then rotation about the axis. Coordinates: `suspension`, and `spin`,
    /// which counts whole turns.
    Wheel,
    /// Translation along Y and rotation about it, then rotation about the axis as that has turned
    /// it. Coordinates: `suspension`, and `steer` and `spin`, which count whole turns.
    SteeredWheel,
    /// Translation along the axis, and any rotation. Coordinate: `offset`.
    PointOnLine,
    /// Translation across the axis, and any rotation. Coordinates: `offset_y` and `offset_z`.
    PointOnPlane,
    /// Rotation about the axis, with translation along it as on a thread. Coordinate: `angle`,
    /// which counts whole turns.
    Screw,
    /// All, but for what the settings take away. Coordinates: `offset_x`, `offset_y` and
    /// `offset_z`, and then `twist`, `swing_y` and `swing_z` as for a ball.
    SixAxis,
    /// Translation along a curve, and any rotation. Coordinate: `place`, in metres from the curve's
    /// start, which counts whole laps.
    PointOnCurve,
    /// Translation along a curve, while turning with it. Coordinate: `place`, as for a point.
    Rail,
    /// Translation over a surface, and any rotation. Coordinates: `along`, the way gone in the
    /// direction of the second frame's X as that lies on the surface, and `across`, which is where Z
    /// would be if the surface's normal were Y.
    PointOnSurface,
    /// Rolling and spinning on a surface. No coordinates.
    Rolling,
    /// All that a rope over a pulley allows. Coordinate: `length`.
    Pulley,
    /// All that keeps two angles in a ratio. No coordinates.
    Gear,
    /// All that keeps a length in a ratio to an angle. No coordinates.
    RackAndPinion,
    /// All that keeps a sum of coordinates. No coordinates.
    Coupling,
    /// All that a [`CustomConstraint`](crate::CustomConstraint) allows. No coordinates.
    Custom,
}
