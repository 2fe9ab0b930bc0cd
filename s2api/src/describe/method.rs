//! The choices of how a System is stepped.

/// The arithmetic of a System's iterative solver. Positions in the world, the direct solver and
/// [`Scheme::Positions`] are `f64` in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// Twice as many SIMD lanes. It works on offsets, so it is as good far from the origin.
    #[default]
    F32,
    /// For mechanisms that need more than six digits.
    F64,
}

/// How a System finds the forces in its contacts, or in its joints. An *island* is a set of bodies that
/// touch or are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// Chooses for each island: direct if it is small and has a light body under a heavy one, a
    /// tall stack, a stiff spring, a thin link in contact or a bounce on something that is held, and
    /// otherwise iterative.
    #[default]
    Auto,
    /// The fastest. Contacts and joints give under load, the more so the lighter their bodies are,
    /// and a spring is no stiffer than its own bodies can follow in a substep.
    Iterative,
    /// A sparse factorisation, and for contacts Newton's method on that.
    /// Rigid under any load. It takes tens of times as long, and far more on a dense pile.
    Direct,
}

/// What a System solves for in a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scheme {
    /// Impulses, which change velocities at once: for anything that collides.
    #[default]
    Impulses,
    /// Forces and accelerations: for smooth mechanisms, with [`Integrator::Rk4`].
    Forces,
    /// Positions, by extended position-based dynamics (XPBD), in `f64` whatever the [`Precision`].
    /// It is stable with any stiffness and load, and gives and damps less the shorter its substeps
    /// are: 1/1200 s, unless they are set. It doesn't take [`Model::Reduced`](crate::Model::Reduced).
    Positions,
}

/// How often a System looks for contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detection {
    /// Before each substep: for what spins, swerves or bounces much within a step. A step still
    /// reports all its events together, and mean forces.
    EachSubstep,
    /// Before each step.
    #[default]
    EachStep,
    /// Before one step in this many, up to [a limit](crate::limits::MAX_DETECTION_STEPS), along
    /// paths and within margins that are longer to match. What is new, edited, about to bounce or
    /// knocked off its path is still looked at in the next step.
    Every(u32),
}

/// How a System takes a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Integrator {
    /// Semi-implicit Euler: of first order, and stable with any contact, spring or motor.
    #[default]
    Euler,
    /// Velocity Verlet, in `f64`: of second order. Springs keep their energy, however stiff.
    Verlet,
    /// Backward Euler for springs and servos: of first order, and it damps their vibration.
    Implicit,
    /// The classical Runge-Kutta method, in `f64`: of fourth order, for smooth mechanisms. A substep
    /// in which an island touches something, strikes a limit or is too stiff to follow is taken by
    /// [`Euler`](Self::Euler).
    Rk4,
}

/// How a System resolves an elastic impact on bodies that touch others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Impacts {
    /// At all points at once, so that bodies which touch act as one.
    #[default]
    Simultaneous,
    /// From each point on to the next, as in Newton's cradle. An island is solved directly while
    /// anything in it bounces.
    Propagating,
}

impl Scheme {
    /// The integrators that it can use, the usual one first.
    pub(crate) fn integrators(self) -> &'static [Integrator] {
        match self {
            Self::Impulses => &[Integrator::Euler, Integrator::Verlet, Integrator::Implicit],
            Self::Forces => &[Integrator::Rk4],
            Self::Positions => &[Integrator::Euler],
        }
    }
}

impl Integrator {
    /// The scheme that it brings, where none is given.
    pub(crate) fn scheme(self) -> Scheme {
        if self == Self::Rk4 { Scheme::Forces } else { Scheme::Impulses }
    }
}
