//! The description of a System, in version 1 of the portable section.

use crate::describe;
use s2core::mirror_enums;
use s2core::universe::portable::format::{self, Aabb};
use s2core::universe::portable::{Plain, plain};
use s2utils::Codec;
use s2utils::codec::Decoded;

/// A setting that a file lacks has its default. So a new one is a variant, **at the end**, and
/// earlier files still open. The same goes for the choices below.
#[derive(Codec)]
pub enum Setting {
    Name(Option<String>),
    Region(Option<(Aabb, f64)>),
    Models(Option<Vec<Model>>),
    TimeStep(f64),
    Substeps(Option<Substeps>),
    Precision(Precision),
    Scheme(Option<Scheme>),
    Integrator(Option<Integrator>),
    ConstraintSolver(Solver),
    ContactSolver(Solver),
    Impacts(Impacts),
    Detection(Detection),
}

mirror_enums! {
    Substeps: describe::Substeps { Longest(seconds: f64), Count(count: u32) }
    Precision: crate::Precision { F32, F64 }
    Solver: crate::Solver { Auto, Iterative, Direct }
    Scheme: crate::Scheme { Impulses, Forces, Positions }
    Integrator: crate::Integrator { Euler, Verlet, Implicit, Rk4 }
    Impacts: crate::Impacts { Simultaneous, Propagating }
    Detection: crate::Detection { EachSubstep, EachStep, Every(steps: u32) }
}

#[derive(Codec)]
pub struct System(Vec<Setting>);

/// Each field of the description, with its variant.
macro_rules! settings {
    ($($field:ident: $variant:ident,)+) => {
        impl Plain<crate::System> for System {
            fn of(crate::System { $($field),+ }: &crate::System) -> Self {
                Self(vec![$(Setting::$variant(plain($field))),+])
            }

            fn build(&self) -> Decoded<crate::System> {
                let mut system = crate::System::new();
                for setting in &self.0 {
                    match setting {
                        $(Setting::$variant(value) => system.$field = value.build()?,)+
                    }
                }
                Ok(system)
            }
        }
    };
}

settings! {
    name: Name,
    region: Region,
    models: Models,
    time_step: TimeStep,
    substeps: Substeps,
    precision: Precision,
    scheme: Scheme,
    integrator: Integrator,
    constraint_solver: ConstraintSolver,
    contact_solver: ContactSolver,
    impacts: Impacts,
    detection: Detection,
}

#[derive(Codec)]
pub struct Model(format::Model);

impl Plain<crate::Model> for Model {
    fn of(model: &crate::Model) -> Self {
        Self(plain(&model.lower()))
    }

    fn build(&self) -> Decoded<crate::Model> {
        self.0.build().map(crate::Model::lift)
    }
}
