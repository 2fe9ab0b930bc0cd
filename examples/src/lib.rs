//! The Saphyre2 gallery. Each scene is one file, written against `s2api` alone, that ends with a
//! test of what the scene should show.

mod boxes;
mod car;
mod cradle;
mod door;
mod drape;
mod falling_box;
mod ladder;
mod pendulum;
mod rails;
mod robot;
mod rooms;
mod rope;
mod soft_wheels;
mod surface;
mod sweep;
mod tower;
pub mod traffic;
mod walker;
mod wings;
pub mod workcell;

use s2api::{Result, Universe};

/// What a scene calls at its start and after each step, so that the run can be recorded.
pub type Watch<'a> = &'a mut dyn FnMut(&Universe);

/// A scene of the gallery.
pub struct Scene {
    /// Its name on the command line.
    pub name: &'static str,
    /// What happens in it.
    pub summary: &'static str,
    /// Builds it and runs it to its end.
    pub play: fn(Watch) -> Result<()>,
}

/// The whole gallery.
pub const SCENES: &[Scene] = &[
    Scene { name: "falling-box", summary: "A box falls to the ground", play: falling_box::play },
    Scene {
        name: "boxes",
        summary: "A tower of 20 boxes and a wall of 200, then a heavy ball",
        play: boxes::play,
    },
    Scene {
        name: "pendulum",
        summary: "One pendulum built three ways, and a fourth that changes its Model",
        play: pendulum::play,
    },
    Scene {
        name: "car",
        summary: "A car tows a trailer through a slalom, changing its Model as it goes",
        play: car::play,
    },
    Scene {
        name: "tower",
        summary: "A vehicle on rough ground, whose tower sweeps boxes aside",
        play: tower::play,
    },
    Scene {
        name: "walker",
        summary: "A character takes stairs, a ledge and a wall, and stops at another",
        play: walker::play,
    },
    Scene {
        name: "surface",
        summary: "Particles slide in bowls, and are steered over hills on a raft",
        play: surface::play,
    },
    Scene {
        name: "rope",
        summary: "A crane lifts and swings a crate, and a passing car takes its rope",
        play: rope::play,
    },
    Scene {
        name: "ladder",
        summary: "A climber goes up a rope ladder by joint motors alone",
        play: ladder::play,
    },
    Scene {
        name: "soft-wheels",
        summary: "A truck on soft tyres and one on rigid wheels drive over a kerb",
        play: soft_wheels::play,
    },
    Scene {
        name: "rails",
        summary: "A train of three wagons coasts round hills and a loop",
        play: rails::play,
    },
    Scene {
        name: "door",
        summary: "A counterweight opens a door, once its latch lets go",
        play: door::play,
    },
    Scene {
        name: "robot",
        summary: "An arm picks a box from a moving belt, and sets it down",
        play: robot::play,
    },
    Scene {
        name: "wings",
        summary: "A stork takes off, glides, goes limp and falls",
        play: wings::play,
    },
    Scene {
        name: "drape",
        summary: "A cloth falls over a block of foam and a ball, in wind",
        play: drape::play,
    },
    Scene {
        name: "rooms",
        summary: "Balls and a cart roll through three rooms, each a System",
        play: rooms::play,
    },
    Scene {
        name: "workcell",
        summary: "An arm at 1 kHz ploughs through 2,000 boxes at 60 Hz",
        play: workcell::play,
    },
    Scene {
        name: "cradle",
        summary: "Newton's cradle, with impacts that propagate and that don't",
        play: cradle::play,
    },
    Scene {
        name: "traffic",
        summary: "1,000 cars on a ring road, each in the Model that its distance calls for",
        play: traffic::play,
    },
    Scene {
        name: "sweep",
        summary: "1,024 Universes try a catapult's settings, and the best is replayed",
        play: sweep::play,
    },
];
