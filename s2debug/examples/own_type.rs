//! Streams and draws a type of its own: the thruster of a lander.
//!
//! `cargo run -p s2debug --example own_type -- FOLDER` prints the thruster once a second, and writes
//! `lander.jsonl`, `lander.svg` and `lander.html`.

use s2api::prelude::*;
use s2debug::{Canvas, DebugRenderer, Debuggable, JsonLinesSink, Overlay, Replay, Svg, Value};
use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

const MASS: f64 = 500.0;

struct Thruster {
    nozzle: DVec3,
    /// In newtons.
    thrust: DVec3,
}

impl Debuggable for Thruster {
    fn value(&self) -> Value {
        let state = if self.thrust == DVec3::ZERO { "off" } else { "burning" };
        Value::record("Thruster").field("state", state).field("thrust", &self.thrust)
    }

    /// A flame, as long as the thrust is strong.
    fn draw(&self, canvas: &mut dyn Canvas) {
        let tip = self.nozzle - self.thrust / 4000.0;
        let rim = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|it| self.nozzle + 0.3 * it);
        for side in (0..4).filter(|_| tip != self.nozzle) {
            canvas.triangle([rim[side], rim[(side + 1) % 4], tip], [255, 110, 0, 255]);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write to")?);
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)).name("ground"))?;
    let body = Object::dynamic(Shape::cylinder(DVec3::Y, 0.8, 1.0)).name("lander").mass(MASS);
    let lander = universe.add(body.at([0.0, 8.0, 0.0]))?;

    let mut replay = Replay::new("A lander");
    let stream = replay.stream().clone();
    stream.add_sink(JsonLinesSink::new(BufWriter::new(File::create(folder.join("lander.jsonl"))?)));

    for step in 0..300 {
        let (position, velocity) = universe.get(lander).map(|it| (it.position(), it.velocity()))?;
        // It aims to sink at a speed that falls with its height.
        let height = position.y - 0.5;
        let lift = MASS * (9.81 + 4.0 * (-0.3 - 0.7 * height - velocity.y));
        let thrust = DVec3::Y * if height > 0.01 { lift.max(0.0) } else { 0.0 };
        let thruster = Thruster { nozzle: position - 0.5 * DVec3::Y, thrust };

        stream.set_time(universe.time());
        stream.write("lander/thruster", &thruster);
        stream.write("lander/height", &height);
        replay.record(&universe)?;
        if step % 60 == 0 {
            println!("{:.0} s: {}", universe.time(), thruster.value());
        }
        if step == 90 {
            let mut svg = Svg::new([1.0, 0.4, 2.0], universe.up());
            DebugRenderer::new().show(Overlay::Velocities, true).draw(&universe, &mut svg);
            thruster.draw(&mut svg);
            let mut file = BufWriter::new(File::create(folder.join("lander.svg"))?);
            svg.write(&mut file).and_then(|()| file.flush())?;
        }
        universe.get_mut(lander)?.apply_force(thrust)?;
        universe.step()?;
    }
    stream.flush()?;
    Ok(replay.save(folder.join("lander.html"))?)
}
