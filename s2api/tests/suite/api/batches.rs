//! States and controls through flat slices.

use super::*;

const COUNT: usize = 200;

/// Clones of an arm that falls on the ground, and a layout with every kind of reading.
fn arms() -> s2api::Result<(Universe, ObjectHandle, Layout, Multiverse)> {
    let (mut template, _) = with_ground();
    let arm = template.add(arm().at(DVec3::Y * 0.1))?;
    let (tip, upper) = (template.connector(arm, "tip")?, template.part(arm, "upper")?);
    let bend = template.control(arm, "bend")?;
    let readings = [
        Reading::Time,
        Reading::Position(tip.into()),
        Reading::Rotation(upper.into()),
        Reading::Velocity(arm.into()),
        Reading::AngularVelocity(tip.into()),
        Reading::Acceleration(tip),
        Reading::ContactForce(upper),
        Reading::Effort(bend),
        Reading::Coordinates(arm),
        Reading::Speeds(arm),
    ];
    let layout = Layout::new(&template, readings, [bend])?;
    let mut multiverse = Multiverse::with_thread_pool(ThreadPool::new(3)?);
    multiverse.add_clones(&template, COUNT)?;
    Ok((template, arm, layout, multiverse))
}

fn state_by_getters(universe: &Universe, arm: ObjectHandle) -> s2api::Result<Vec<f64>> {
    let tip = universe.get(universe.connector(arm, "tip")?)?;
    let (upper, object) = (universe.get(universe.part(arm, "upper")?)?, universe.get(arm)?);
    let mut state = vec![universe.time()];
    state.extend(tip.position().to_array());
    state.extend(upper.rotation().to_array());
    let vectors =
        [object.velocity(), tip.angular_velocity(), tip.acceleration(), upper.contact_force()];
    state.extend(vectors.iter().flat_map(DVec3::to_array));
    state.push(universe.get(universe.control(arm, "bend")?)?.effort());
    Ok([state, object.coordinates()?, object.speeds()?].concat())
}

#[test]
fn each_row_is_its_universe_stepped_alone_through_switches() -> Outcome {
    let (template, arm, layout, mut multiverse) = arms()?;
    assert_eq!((layout.state_len(), layout.control_len()), (21 + 2 * 8, 1));
    let efforts: Vec<_> = (0..COUNT).map(|row| 0.05 * row as f64).collect();
    let model = |row: usize| Model::ALL[row % Model::ALL.len()];
    multiverse.write_controls(&layout, &efforts)?;
    multiverse.step_n(10)?;
    multiverse.for_each(|row, universe| universe.switch(arm, model(row)))?;
    multiverse.step_n(5)?;
    let mut states = vec![0.0; COUNT * layout.state_len()];
    multiverse.read_states(&layout, &mut states)?;

    for (row, state) in states.chunks(layout.state_len()).enumerate() {
        let mut alone = template.clone();
        alone.set_control(layout.controls()[0], efforts[row])?;
        alone.step_n(10)?;
        alone.switch(arm, model(row))?;
        alone.step_n(5)?;
        assert_eq!(state, state_by_getters(&alone, arm)?, "row {row}");
    }
    Ok(())
}

#[test]
fn one_bad_control_sets_none_unless_its_universe_is_inactive() -> Outcome {
    let (_, _, layout, mut multiverse) = arms()?;
    let (handles, bend) = (multiverse.handles().to_vec(), layout.controls()[0]);
    let mut efforts = [1.0; COUNT];
    (efforts[70], efforts[190]) = (f64::NAN, f64::INFINITY);
    for bad in [70, 190] {
        let error = multiverse.write_controls(&layout, &efforts).unwrap_err();
        assert_eq!(error.place(), format!("Universe #{bad}: Object `arm`: control `bend`"));
        assert!(multiverse.iter().all(|(_, it)| it.get(bend).unwrap().value() == 0.0));
        multiverse.set_active(handles[bad], false)?;
    }
    multiverse.write_controls(&layout, &efforts)?;
    let set = multiverse.iter().filter(|(_, it)| it.get(bend).unwrap().value() == 1.0);
    assert_eq!(set.count(), COUNT - 2);
    Ok(())
}

#[test]
fn what_has_gone_reads_as_nan_in_its_own_row() -> Outcome {
    let (template, arm, layout, mut multiverse) = arms()?;
    let (handles, width) = (multiverse.handles().to_vec(), layout.state_len());
    multiverse.get_mut(handles[1])?.remove(arm)?;
    multiverse.get_mut(handles[2])?.split(template.joint(arm, "shoulder")?)?;
    multiverse.write_controls(&layout, &[1.0; COUNT])?;
    let mut states = vec![0.0; COUNT * width];
    multiverse.read_states(&layout, &mut states)?;
    let gaps = states.chunks(width).map(|row| row.iter().filter(|it| it.is_nan()).count());
    assert_eq!(gaps.take(4).collect::<Vec<_>>(), [0, width - 1, 2 * 8, 0]);
    Ok(())
}

#[test]
fn wrong_lengths_and_strangers_are_refused() -> Outcome {
    let (mut template, arm, layout, mut multiverse) = arms()?;
    let kind = |outcome: Outcome| outcome.unwrap_err().kind();
    assert_eq!(kind(multiverse.read_states(&layout, &mut [0.0; 3])), ErrorKind::Mismatch);
    assert_eq!(kind(multiverse.write_controls(&layout, &[0.0; 3])), ErrorKind::Mismatch);
    assert_eq!(kind(template.read_state(&layout, &mut [])), ErrorKind::Mismatch);
    assert_eq!(kind(template.write_controls(&layout, &[])), ErrorKind::Mismatch);
    assert_eq!(kind(multiverse.add_clones(&template, usize::MAX).map(drop)), ErrorKind::TooLarge);

    let empty = Layout::new(&template, [], [])?;
    multiverse.read_states(&empty, &mut [])?;
    multiverse.write_controls(&empty, &[])?;

    multiverse.add(Universe::new());
    let mut states = vec![0.0; (COUNT + 1) * layout.state_len()];
    let error = multiverse.read_states(&layout, &mut states).unwrap_err();
    assert_eq!((error.kind(), error.place()), (ErrorKind::ForeignHandle, "Universe #200"));
    template.remove(arm)?;
    let stale = Layout::new(&template, [Reading::Speeds(arm)], []);
    assert_eq!(kind(stale.map(drop)), ErrorKind::StaleHandle);
    Ok(())
}
