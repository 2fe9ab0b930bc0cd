//! The Saphyre2 manual, whose code the tests compile.

#[cfg(doctest)]
#[doc = include_str!("../tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("../command.md")]
mod command {}

#[cfg(doctest)]
#[doc = include_str!("../debugging.md")]
mod debugging {}

#[cfg(doctest)]
#[doc = include_str!("../collisions.md")]
mod collisions {}

#[cfg(doctest)]
#[doc = include_str!("../constraints.md")]
mod constraints {}

#[cfg(doctest)]
#[doc = include_str!("../scene-files.md")]
mod scene_files {}

#[cfg(doctest)]
#[doc = include_str!("../robots.md")]
mod robots {}

#[cfg(doctest)]
#[doc = include_str!("../models.md")]
mod models {}

#[cfg(doctest)]
#[doc = include_str!("../ropes.md")]
mod ropes {}

#[cfg(doctest)]
#[doc = include_str!("../soft-bodies.md")]
mod soft_bodies {}

#[cfg(doctest)]
#[doc = include_str!("../driving.md")]
mod driving {}

#[cfg(doctest)]
#[doc = include_str!("../characters.md")]
mod characters {}

#[cfg(doctest)]
#[doc = include_str!("../vehicles.md")]
mod vehicles {}

#[cfg(doctest)]
#[doc = include_str!("../animation.md")]
mod animation {}

#[cfg(doctest)]
#[doc = include_str!("../forces.md")]
mod forces {}

#[cfg(doctest)]
#[doc = include_str!("../extending.md")]
mod extending {}

#[cfg(doctest)]
#[doc = include_str!("../settings.md")]
mod settings {}

#[cfg(doctest)]
#[doc = include_str!("../solvers.md")]
mod solvers {}

#[cfg(doctest)]
#[doc = include_str!("../systems.md")]
mod systems {}

#[cfg(doctest)]
#[doc = include_str!("../universes.md")]
mod universes {}

#[cfg(doctest)]
#[doc = include_str!("../snapshots.md")]
mod snapshots {}

#[cfg(doctest)]
#[doc = include_str!("../conversions.md")]
mod conversions {}

#[cfg(doctest)]
#[doc = include_str!("../determinism.md")]
mod determinism {}

#[cfg(doctest)]
#[doc = include_str!("../from-rapier.md")]
mod from_rapier {}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}
