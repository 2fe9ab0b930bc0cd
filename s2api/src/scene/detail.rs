//! Models, and the policies that choose them.

use super::value::Value;
use crate::{LevelOfDetail, Model, Result};

pub(super) fn model(value: Value) -> Result<Model> {
    value.choice(&[
        ("Reduced", Model::Reduced),
        ("Maximal", Model::Maximal),
        ("Rigid", Model::Rigid),
        ("Particle", Model::Particle),
        ("Deformable", Model::Deformable),
    ])
}

pub(super) fn level_of_detail(value: Value) -> Result<LevelOfDetail> {
    let fields = value.fields(&[&["nearest", "beyond", "hysteresis", "hold"]])?;
    let mut policy = LevelOfDetail::by_distance(model(fields.required("nearest")?)?);
    for level in fields.required("beyond")?.list()? {
        let [distance, farther] = level.array(Ok)?;
        policy = policy.beyond(distance.positive()?, model(farther)?);
    }
    policy = fields.apply(policy, "hysteresis", Value::fraction, LevelOfDetail::hysteresis)?;
    fields.apply(policy, "hold", Value::not_negative, LevelOfDetail::hold)
}
