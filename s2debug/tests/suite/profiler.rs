use s2debug::Profiler;
use serde_json::Value;
use tracing::trace_span;
use tracing_subscriber::prelude::*;

/// Each step is an outer block around two runs of an inner one, and a span that is no block.
fn profile(capacity: usize, steps: usize) -> Profiler {
    let profiler = Profiler::with_trace_capacity(capacity);
    let _guard = tracing_subscriber::registry().with(profiler.clone()).set_default();
    for _ in 0..steps {
        let _outer = trace_span!("block", name = "outer \"one\"").entered();
        for _ in 0..2 {
            trace_span!("block", name = "inner").in_scope(|| ());
        }
        trace_span!("other", name = "stranger").in_scope(|| ());
    }
    profiler
}

#[test]
fn nested_time_is_counted_once() {
    let blocks = profile(0, 5).blocks();
    let runs: Vec<_> = blocks.iter().map(|block| (block.name.as_str(), block.runs)).collect();
    assert_eq!(runs, [("outer \"one\"", 5), ("inner", 10)]);
    assert_eq!(blocks[0].own + blocks[1].own, blocks[0].total);
}

#[test]
fn a_full_trace_keeps_the_latest_runs() {
    let profiler = profile(4, 100);
    assert_eq!(profiler.runs_dropped(), 296);
    let mut text = Vec::new();
    profiler.write_trace(&mut text).unwrap();
    let trace: Value = serde_json::from_slice(&text).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let names: Vec<_> = events.iter().map(|event| event["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["outer \"one\"", "inner", "inner", "outer \"one\""]);
    assert!(events.iter().all(|event| event["ph"] == "X" && event["dur"].is_number()));
}
