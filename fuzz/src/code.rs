//! Code for whatever names a snapshot asks for.

use s2api::prelude::*;

#[derive(Clone)]
struct Idle;

impl Controller for Idle {
    fn control(&mut self, _: &mut Tick) -> s2api::Result<()> {
        Ok(())
    }

    fn load_state(&mut self, _: &[u8]) -> s2api::Result<()> {
        Ok(())
    }
}

impl ForceField for Idle {
    fn force(&self, _: &Probe) -> DVec3 {
        DVec3::X
    }

    fn load_state(&mut self, _: &[u8]) -> s2api::Result<()> {
        Ok(())
    }
}

fn level(ends: &[Pose]) -> [f64; 1] {
    [ends.iter().map(|end| end.position.y).sum()]
}

/// It fits the sample snapshot.
pub fn any() -> UserCode {
    let law = DriveLaw::custom(|it: &mut s2api::ObjectMut, _| it.apply_force(DVec3::X));
    (UserCode::new().controller("*", Idle).field("*", Idle).constraint("*", level))
        .rule("*", |_, _| Model::Rigid)
        .drive_law("*", Model::Rigid, law.resume(|_| Ok(())))
}
