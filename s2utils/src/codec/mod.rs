//! Values as bytes, for snapshot files.
//!
//! The encoding is part of the file format, and never changes. Integers take seven bits to a byte,
//! low bits first; floats are their little-endian bits; a list starts with its length.

mod values;

use std::any::Any;
use std::collections::BTreeMap;

/// What is wrong with some bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flaw(pub &'static str);

/// A value, unless its bytes are flawed.
pub type Decoded<T> = Result<T, Flaw>;

/// Refuses bytes unless a condition holds.
pub fn require(condition: bool, flaw: &'static str) -> Decoded<()> {
    if condition { Ok(()) } else { Err(Flaw(flaw)) }
}

/// A value that takes one byte at least, and comes back with the same bits. Derive it.
pub trait Codec: Sized {
    /// A hash of the names and types of all that it holds, which tells one build's bytes from
    /// another's. A recursive type has none, so no bytes can overflow the stack.
    const LAYOUT: u64;

    /// Appends its bytes.
    fn encode(&self, out: &mut Writer<'_>);

    /// Takes one from the front.
    fn decode(input: &mut Reader<'_>) -> Decoded<Self>;
}

/// The [layout](Codec::LAYOUT) of a type, from those of its parts.
pub const fn layout(name: &str, parts: &[u64]) -> u64 {
    let (name, mut hash, mut index) = (name.as_bytes(), 1_u64, 0);
    while index < name.len() + parts.len() {
        let word = if index < name.len() { name[index] as u64 } else { parts[index - name.len()] };
        hash = (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        index += 1;
    }
    hash
}

/// Shared values that are stored elsewhere, and are written as their places here.
#[derive(Default)]
pub struct Shelf {
    values: Vec<Box<dyn Any>>,
    places: BTreeMap<usize, usize>,
}

impl Shelf {
    /// Gives the next place to a value whose clones all refer to this address.
    pub fn put(&mut self, address: usize, value: impl Any) {
        self.places.insert(address, self.values.len());
        self.values.push(Box::new(value));
    }
}

/// The bytes of a value, unless it shares something that isn't on the shelf.
pub fn encode(value: &impl Codec, shelf: &Shelf) -> Option<Vec<u8>> {
    let mut out = Writer { bytes: Vec::new(), shelf, is_whole: true };
    value.encode(&mut out);
    out.is_whole.then_some(out.bytes)
}

/// The value that takes up all of these bytes.
pub fn decode<T: Codec>(bytes: &[u8], shelf: &Shelf) -> Decoded<T> {
    let mut input = Reader { bytes, shelf };
    let value = T::decode(&mut input)?;
    require(input.bytes.is_empty(), "a section goes on past its last entry").map(|()| value)
}

/// Gathers bytes.
pub struct Writer<'a> {
    bytes: Vec<u8>,
    shelf: &'a Shelf,
    is_whole: bool,
}

impl Writer<'_> {
    /// Writes the place on the shelf of what is at an address.
    pub fn shared(&mut self, address: usize) {
        match self.shelf.places.get(&address) {
            Some(place) => place.encode(self),
            None => self.is_whole = false,
        }
    }
}

/// The bytes that are still to be read.
pub struct Reader<'a> {
    bytes: &'a [u8],
    shelf: &'a Shelf,
}

impl<'a> Reader<'a> {
    const SHORT: Flaw = Flaw("a section ends within an entry");

    /// Undoes [`Writer::shared`].
    pub fn shared<T: Any + Clone>(&mut self) -> Decoded<T> {
        let value = self.shelf.values.get(usize::decode(self)?).and_then(|it| it.downcast_ref());
        value.cloned().ok_or(Flaw("its sections don't belong together"))
    }

    fn take(&mut self, count: usize) -> Decoded<&'a [u8]> {
        self.bytes.split_off(..count).ok_or(Self::SHORT)
    }

    fn array<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| Self::SHORT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_has_no_more_than_64_bits() {
        let shelf = Shelf::default();
        let mut bytes = encode(&u64::MAX, &shelf).unwrap();
        assert_eq!(decode(&bytes, &shelf), Ok(u64::MAX));
        bytes[9] += 1;
        assert_eq!(decode::<u64>(&bytes, &shelf), Err(Flaw("a whole number is out of range")));
    }
}
