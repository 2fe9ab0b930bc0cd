//! What acts on one coordinate of a joint.

use s2utils::Codec;

/// An effort on a coordinate q: `feed_forward + stiffness·(position − q) + damping·(velocity − q̇)`,
/// held within `±cap`. It is stable at any gain.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Drive {
    /// In N/m or N·m/rad.
    pub stiffness: f64,
    /// In N·s/m or N·m·s/rad. Infinity holds the velocity exactly, as far as the cap allows.
    pub damping: f64,
    /// In metres or radians.
    pub position: f64,
    /// In m/s or rad/s.
    pub velocity: f64,
    /// In N or N·m.
    pub feed_forward: f64,
    /// In N or N·m; may be infinite.
    pub cap: f64,
}

impl Default for Drive {
    fn default() -> Self {
        Self {
            stiffness: 0.0,
            damping: 0.0,
            position: 0.0,
            velocity: 0.0,
            feed_forward: 0.0,
            cap: f64::INFINITY,
        }
    }
}

/// The motion that a coordinate is to have through the next step, whatever the forces.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Prescription {
    /// At the step's start and at its end, with a cubic between. A coordinate that starts
    /// elsewhere is brought to it. With none, only the velocity is held.
    pub positions: Option<[f64; 2]>,
    /// At the step's start and at its end.
    pub velocities: [f64; 2],
    /// The most effort. If it is finite, contacts and limits win over the prescription. If not, it
    /// is exact, and the coordinate's limits are ignored.
    pub cap: f64,
}

/// What acts on one coordinate of a joint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Codec)]
#[repr(C)]
pub struct Axis {
    /// The least and greatest position. They may be infinite, or equal.
    pub limits: Option<[f64; 2]>,
    /// A passive drive.
    pub spring: Option<Drive>,
    /// An active one, which keeps its bodies awake while it asks for a velocity.
    pub motor: Option<Drive>,
    /// The effort of dry friction, in N or N·m.
    pub friction: f64,
    /// Inertia of the coordinate alone, as of a geared rotor, in kg or kg·m².
    pub armature: f64,
    /// An animation's servo, which stands in for the motor.
    pub muscle: Option<Drive>,
    /// It stands in for the motor, and its effort is reported as the motor's.
    pub prescription: Option<Prescription>,
}

/// The motor's role.
pub(crate) const MOTOR: usize = 1;
/// The spring, the motor and friction.
pub(crate) const DRIVES: usize = 3;
/// The drives, and then the limits, which are solved last so that they win.
pub(crate) const ROLES: usize = DRIVES + 1;

impl Axis {
    pub(crate) fn active(&self) -> Option<Drive> {
        self.muscle.or(self.motor)
    }

    pub(crate) fn drive(&self, role: usize) -> Option<Drive> {
        let friction = || Drive { damping: f64::INFINITY, cap: self.friction, ..Drive::default() };
        match role {
            0 => self.spring,
            MOTOR => self.active().filter(|_| self.prescription.is_none()),
            _ => (self.friction > 0.0).then(friction),
        }
    }

    /// The greater of its spring's and its servo's.
    pub(crate) fn stiffness(&self) -> f64 {
        let drives = [self.spring, self.active()].into_iter().flatten();
        drives.filter(|it| it.damping.is_finite()).map(|it| it.stiffness).fold(0.0, f64::max)
    }

    /// Whether only the direct Solver takes it.
    pub(super) fn is_exacting(&self) -> bool {
        self.armature > 0.0 || self.prescription.is_some()
    }

    /// A bit for each role in use.
    pub(super) fn roles(&self) -> u16 {
        let is_used =
            |role| self.drive(role).is_some() || (role == MOTOR && self.prescription.is_some());
        let drives = (0..DRIVES).map(|role| u16::from(is_used(role)) << role);
        drives.sum::<u16>() | u16::from(self.limits.is_some()) << DRIVES
    }
}
