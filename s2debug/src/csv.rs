//! The state of every part, as a table.

use s2api::{PartRef, Universe};
use std::io::{self, Write};

/// Writes a row for each part at each [`record`](Self::record), as the run goes.
///
/// The columns are `time,object,part,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz`: the pose and velocity of
/// the part's own frame, in world axes and SI units, with digits enough to read back the same bits.
/// An Object without a name is `#N`, by its place in [`Universe::objects`]. A name that a
/// spreadsheet would take for a formula gets a `'` in front.
///
/// ```
/// let universe = s2api::Universe::new();
/// let mut csv = s2debug::CsvWriter::new(Vec::new())?;
/// csv.record(&universe)?;
/// assert!(csv.into_inner().starts_with(b"time,object,part,"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct CsvWriter<W> {
    out: W,
}

impl<W: Write> CsvWriter<W> {
    /// Writes the header. `out` should be buffered, as an [`OutputFile`](crate::OutputFile) is.
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "time,object,part,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz")?;
        Ok(Self { out })
    }

    /// Writes the rows of the present moment.
    pub fn record(&mut self, universe: &Universe) -> io::Result<()> {
        for (index, object) in universe.objects().enumerate() {
            for part in object.parts() {
                write!(self.out, "{:?},", universe.time())?;
                match object.name() {
                    "" => write!(self.out, "#{index}")?,
                    name => self.write_name(name)?,
                }
                self.write_part(&part)?;
            }
        }
        Ok(())
    }

    /// Gives back the writer, for the caller to flush or commit.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn write_part(&mut self, part: &PartRef) -> io::Result<()> {
        self.out.write_all(b",")?;
        self.write_name(part.name())?;
        let pose = part.pose();
        let velocities = [part.velocity(), part.angular_velocity()].map(|vector| vector.to_array());
        let numbers = pose.position.to_array().into_iter().chain(pose.rotation.to_array());
        for number in numbers.chain(velocities.into_iter().flatten()) {
            // Unlike `Display`, `Debug` gives tiny numbers an exponent.
            write!(self.out, ",{number:?}")?;
        }
        self.out.write_all(b"\n")
    }

    fn write_name(&mut self, name: &str) -> io::Result<()> {
        let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
        let guard = if is_formula || name.starts_with(['\t', '\r']) { "'" } else { "" };
        // Some spreadsheets split at semicolons and tabs too.
        if name.contains([',', '"', '\n', '\r', ';', '\t']) {
            write!(self.out, "\"{guard}{}\"", name.replace('"', "\"\""))
        } else {
            write!(self.out, "{guard}{name}")
        }
    }
}
