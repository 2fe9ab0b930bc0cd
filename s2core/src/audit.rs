//! A check of all that the stores promise each other, for tests. It walks everything.

/// The promises that are broken, each once.
#[derive(Debug, Default)]
pub(crate) struct Audit(pub Vec<&'static str>);

impl Audit {
    /// Gives `holds` back, so that what relies on it can be skipped.
    pub fn that(&mut self, promise: &'static str, holds: bool) -> bool {
        if !holds && !self.0.contains(&promise) {
            self.0.push(promise);
        }
        holds
    }
}
