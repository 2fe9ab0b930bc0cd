//! The colours of what is drawn. `page/src/palette.js` has the same.

use super::Color;

const fn opaque(hex: u32) -> Color {
    (hex << 8 | 0xff).to_be_bytes()
}

pub const fn faint([red, green, blue, _]: Color, opacity: u8) -> Color {
    [red, green, blue, opacity]
}

const HUES: [u32; 7] = [0x3d7fe0, 0xf2a93b, 0x35b5a4, 0xec6a5c, 0x7fb6f0, 0x8c78dc, 0xf3d06b];

/// For the Objects, Systems, Models or islands, in turn.
pub fn hue(index: usize) -> Color {
    opaque(HUES[index % HUES.len()])
}

pub const AXES: [Color; 3] = [opaque(0xe0342c), opaque(0x1f9d3a), opaque(0x2456e0)];
pub const FIXED: Color = opaque(0xb4bfce);
pub const GROUND: Color = opaque(0xd9dee6);
pub const ASLEEP: Color = opaque(0x7c8698);
pub const AWAKE: Color = opaque(0xf2a93b);
pub const SENSOR: Color = faint(opaque(0x2fd08a), 40);
pub const GHOST: Color = faint(opaque(0x505c70), 80);
pub const BOUNDS: Color = opaque(0x7a869a);
pub const CONTACT: Color = opaque(0xd6204b);
pub const FORCE: Color = opaque(0xe06a00);
pub const CONNECTOR: Color = opaque(0x8a2be2);
pub const JOINT: Color = opaque(0x1f2a3a);
pub const LIMIT: Color = opaque(0xc21f9e);
pub const MASS: Color = opaque(0x111111);
pub const VELOCITY: Color = opaque(0x008f7a);
