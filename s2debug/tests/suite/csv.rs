use s2api::prelude::*;
use s2debug::CsvWriter;

/// The text after the header.
fn rows(object: Object) -> String {
    let mut universe = Universe::new();
    universe.add(object).unwrap();
    let mut csv = CsvWriter::new(Vec::new()).unwrap();
    csv.record(&universe).unwrap();
    String::from_utf8(csv.into_inner()).unwrap().split_once('\n').unwrap().1.to_owned()
}

#[test]
fn names_stay_text() {
    for (name, cell) in [
        ("crate", "crate"),
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2,3", "\"'-2,3\""),
        ("a \"b\"", "\"a \"\"b\"\"\""),
        ("two\nlines", "\"two\nlines\""),
    ] {
        let rows = rows(Object::new(name, Shape::cube(1.0)).name(name));
        assert!(rows.starts_with(&format!("0.0,{cell},{cell},0.0,")), "{rows}");
    }
}

#[test]
fn numbers_read_back_to_the_same_bits() {
    let position = [0.1 + 0.2, -1e-300, 1e9 / 3.0];
    let rows = rows(Object::fixed(Shape::sphere(1.0)).at(position));
    let cells: Vec<_> = rows.trim_end().split(',').collect();
    assert_eq!((cells.len(), cells[1]), (16, "#0"));
    assert_eq!([3, 4, 5].map(|column| cells[column].parse::<f64>().unwrap()), position);
}

#[test]
fn a_row_describes_the_frame_of_the_part_and_not_its_centre_of_mass() {
    let ball = Object::dynamic(Shape::sphere(0.5).at([2.0, 0.0, 0.0]));
    let rows = rows(ball.at([1.0, 2.0, 3.0]).angular_velocity([0.0, 0.0, 4.0]));
    let numbers: Vec<f64> = rows.trim_end().split(',').skip(3).flat_map(str::parse).collect();
    assert!(DVec3::from_slice(&numbers).abs_diff_eq(DVec3::new(1.0, 2.0, 3.0), 1e-12));
    assert!(DVec3::from_slice(&numbers[10..]).abs_diff_eq(4.0 * DVec3::Z, 1e-12));
}
