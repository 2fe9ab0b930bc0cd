use crate::pages::{html, scene_of};
use s2api::prelude::*;
use s2debug::{Canvas, DebugStream, Debuggable, Entry, JsonLinesSink, Replay, TextSink, Value};
use serde_json::json;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use tracing_subscriber::prelude::*;

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Vec<u8>>>);

impl Shared {
    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Shared {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn collect(stream: &DebugStream) -> impl Fn() -> Vec<Entry> + use<> {
    let (sender, receiver) = std::sync::mpsc::channel();
    stream.add_sink(move |entry: &Entry| sender.send(entry.clone()).unwrap());
    move || receiver.try_iter().collect()
}

struct Tyre(f64);

impl Debuggable for Tyre {
    fn value(&self) -> Value {
        Value::record("Tyre").field("slip", &self.0).field("name", "left\n\"one\"")
    }

    fn draw(&self, canvas: &mut dyn Canvas) {
        canvas.line(DVec3::ZERO, DVec3::X * self.0, [0, 0, 0, 255]);
    }
}

#[test]
fn each_entry_is_one_line_of_text_and_of_json() {
    let (stream, text, lines) = (DebugStream::new(), Shared::default(), Shared::default());
    stream.add_sink(TextSink::new(text.clone()));
    stream.add_sink(JsonLinesSink::new(lines.clone()));
    stream.set_time(0.25);
    stream.nested("car").write("tyres", &[Tyre(0.1 + 0.2)]);
    stream.write("odd\nname", &DVec3::new(f64::NAN, f64::NEG_INFINITY, 1e-300));
    stream.write("turn", &DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z));
    stream.write("id", &Some(u64::MAX));
    assert_eq!(
        text.text().lines().collect::<Vec<_>>(),
        [
            r#"0.250000 car/tyres [Tyre { slip: 0.30000000000000004, name: "left\n\"one\"" }]"#,
            r"0.250000 odd\nname (NaN, -inf, 1e-300)",
            "0.250000 turn Matrix[[0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]",
            "0.250000 id 18446744073709551615",
        ]
    );
    let lines: Vec<serde_json::Value> =
        lines.text().lines().map(|it| it.parse().unwrap()).collect();
    let tyre = json!({"$type": "Tyre", "slip": 0.1 + 0.2, "name": "left\n\"one\""});
    assert_eq!(
        lines[0],
        json!({"time": 0.25, "channel": "car/tyres", "type": "list", "value": [tyre]})
    );
    assert_eq!(lines[1]["value"], json!(["NaN", "-inf", 1e-300]));
    assert_eq!((&lines[2]["type"], &lines[3]["value"]), (&json!("matrix"), &json!(u64::MAX)));
}

#[test]
fn the_nearest_switch_above_a_channel_decides() {
    struct Costly;
    impl Debuggable for Costly {
        fn value(&self) -> Value {
            panic!("a value that nobody wants was asked for")
        }
    }
    let stream = DebugStream::new();
    stream.write("without/sinks", &Costly);
    let entries = collect(&stream);
    stream.set_enabled("car", false);
    stream.nested("car").set_enabled("tyres", true);
    stream.write("car/engine", &Costly);
    for channel in ["car", "cart", "car/tyres/left", "car/tyres2"] {
        stream.write(channel, &1);
    }
    stream.set_enabled("", false);
    stream.write("cart", &2);
    stream.write("car/tyres", &2);
    let channels: Vec<_> = entries().into_iter().map(|entry| entry.channel).collect();
    assert_eq!(channels, ["cart", "car/tyres/left", "car/tyres"]);
}

#[test]
fn a_sink_that_fails_is_dropped_and_reported_once() {
    let stream = DebugStream::new();
    stream.add_sink(TextSink::new(io::Cursor::new([0; 4])));
    let entries = collect(&stream);
    (0..3).for_each(|count| stream.write("count", &count));
    assert_eq!(stream.flush().unwrap_err().kind(), io::ErrorKind::WriteZero);
    assert!(stream.flush().is_ok() && entries().len() == 3);
}

#[test]
fn what_is_nested_too_deeply_is_left_out() {
    let mut replay = Replay::new("");
    let entries = collect(replay.stream());
    replay.stream().write("deep", &(0..100).fold(Value::Bool(true), |it, _| Value::List(vec![it])));
    assert_eq!(
        entries()[0].value.to_string(),
        format!("{}nothing{}", "[".repeat(32), "]".repeat(32))
    );
    replay.record(&Universe::new()).unwrap();
}

#[test]
fn a_type_of_ones_own_is_plotted_and_drawn_in_the_page() {
    let mut replay = Replay::new("");
    replay.stream().write("tyre", &Tyre(0.5));
    replay.record(&Universe::new()).unwrap();
    let scene = scene_of(&html(&replay));
    let series = json!([{"name": "tyre.slip", "text": false}, {"name": "tyre.name", "text": true}]);
    assert_eq!([&scene["series"], &scene["drawings"]], [&series, &json!(["tyre"])]);
}

#[test]
fn a_contact_is_streamed_with_the_weight_that_it_bears() -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    universe.add(Object::dynamic(Shape::cube(1.0)).mass(10.0).at([0.0, 0.5, 0.0]))?;
    universe.step_n(20)?;
    let (stream, lines) = (DebugStream::new(), Shared::default());
    stream.add_sink(JsonLinesSink::new(lines.clone()));
    stream.write("contacts", &universe.contacts().collect::<Vec<_>>());
    let line: serde_json::Value = lines.text().parse().unwrap();
    let points = line["value"][0]["points"].as_array().unwrap();
    let weight: f64 = points.iter().map(|it| it["normal_force"].as_f64().unwrap()).sum();
    assert!(points.len() == 4 && (weight - 98.1).abs() < 0.1, "{line}");
    Ok(())
}

#[test]
fn spans_of_blocks_become_nested_channels_and_times_in_the_page() {
    let mut replay = Replay::new("");
    let entries = collect(replay.stream());
    replay.stream().set_enabled("blocks/outer/quiet", false);
    let _guard = tracing_subscriber::registry().with(replay.stream().clone()).set_default();
    tracing::trace_span!("block", name = "outer").in_scope(|| {
        let _other = tracing::trace_span!("other", name = "stranger").entered();
        for name in ["inner", "quiet", "inner"] {
            tracing::trace_span!("block", name, within = "outer/").in_scope(|| ());
        }
    });
    let entries = entries();
    let channels: Vec<_> = entries.iter().map(|entry| entry.channel.as_str()).collect();
    assert_eq!(channels, ["blocks/outer/inner", "blocks/outer/inner", "blocks/outer"]);

    replay.record(&Universe::new()).unwrap();
    let seconds = |at: usize| entries[at].value.to_string().parse::<f64>().unwrap();
    let blocks = json!([["outer", seconds(2)], ["outer/inner", seconds(0) + seconds(1)]]);
    assert_eq!(scene_of(&html(&replay))["blocks"], blocks);
}

#[test]
fn an_application_that_leaves_it_out_compiles_none_of_it() {
    let arguments = "tree --package s2api --edges normal --prefix none --offline --format {p}:{f}";
    let output =
        std::process::Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    assert!(
        tree.starts_with("s2api") && !tree.lines().next().unwrap().contains("inspect"),
        "{tree}"
    );
    for name in ["s2debug", "tracing-subscriber", "postcard", "miniz_oxide"] {
        assert!(!tree.lines().any(|line| line.starts_with(name)), "{name}");
    }
}
