//! Usercmds, each coded against the one before it and mixed with a key.

use fragbox_abi::UserCmd;

use crate::{BitReader, BitWriter, Malformed, text};

const WIDTHS: [u32; 8] = [16, 16, 16, 8, 8, 8, 16, 8];

/// What the usercmds of one message are XORed with. It depends on what the server has sent this client, which makes it
/// harder for a proxy to forge input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(i32);

impl Key {
    /// From the map's checksum feed, and what the message acknowledges: a message, and a server command's text.
    pub fn new(checksum_feed: i32, message_ack: i32, command: &[u8]) -> Self {
        let sum: i32 = text::cleaned(command).zip(119..119 + 32).map(|(byte, weight)| i32::from(byte) * weight).sum();
        Self(checksum_feed ^ message_ack ^ sum ^ (sum >> 10) ^ (sum >> 20))
    }
}

fn fields(cmd: &UserCmd) -> [i32; 8] {
    let [pitch, yaw, roll] = cmd.angles;
    [pitch, yaw, roll, cmd.forward.into(), cmd.right.into(), cmd.up.into(), cmd.buttons, cmd.weapon.into()]
}

/// Writes a usercmd as its difference from another, which for the first of a message is all zeros.
#[doc(alias = "MSG_WriteDeltaUsercmdKey")]
pub fn write(out: &mut BitWriter, key: Key, from: &UserCmd, to: &UserCmd) {
    let step = u8::try_from(to.server_time.wrapping_sub(from.server_time));
    out.flag(step.is_ok());
    match step {
        Ok(step) => out.byte(step),
        Err(_) => out.long(to.server_time),
    }
    let (old, new) = (fields(from), fields(to));
    out.flag(old != new);
    if old == new {
        return;
    }
    for ((old, new), width) in old.into_iter().zip(new).zip(WIDTHS) {
        out.flag(old != new);
        if old != new {
            out.write((new ^ key.0 ^ to.server_time) as u32, width);
        }
    }
}

/// Reads what [`write()`] wrote.
#[doc(alias = "MSG_ReadDeltaUsercmdKey")]
pub fn read(bits: &mut BitReader, key: Key, from: &UserCmd) -> Result<UserCmd, Malformed> {
    let server_time = if bits.flag()? { from.server_time.wrapping_add(bits.byte()?.into()) } else { bits.long()? };
    let mut values = fields(from);
    if bits.flag()? {
        for (value, width) in values.iter_mut().zip(WIDTHS) {
            if bits.flag()? {
                *value = (bits.read(width)? as i32 ^ key.0 ^ server_time) & ((1 << width) - 1);
            }
        }
    }
    let [pitch, yaw, roll, forward, right, up, buttons, weapon] = values;
    // Keys give at most 127 either way. A client that sent -128 would move slightly faster than the others.
    let [forward, right, up] = [forward, right, up].map(|speed| (speed as i8).max(-127));
    Ok(UserCmd { server_time, angles: [pitch, yaw, roll], buttons, weapon: weapon as u8, forward, right, up })
}
