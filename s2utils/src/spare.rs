//! Working memory that most owners never use.

/// Buffers that hold nothing between uses. They take one word until the first, and so does a clone.
#[derive(Debug, Default)]
pub struct Spare<T>(Option<Box<T>>);

impl<T: Default> Spare<T> {
    /// The buffers, as they were left.
    pub fn get(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

impl<T> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self(None)
    }

    fn clone_from(&mut self, _: &Self) {}
}
