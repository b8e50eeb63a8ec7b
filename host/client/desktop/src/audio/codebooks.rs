//! Weighing a Vorbis stream's codebooks before the decoder unpacks them. A few kilobytes of them can unpack to gigabytes.

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

use fragbox_client::DeviceError;

/// Entries times dimensions, over all codebooks.
const MAX_VALUES: u64 = 4 << 20;
/// The identification header, and the setup header's type and signature.
const BYTES_BEFORE: usize = 30 + 7;

/// `headers` is the identification header, then the setup header.
pub fn check(headers: &[u8]) -> Result<(), DeviceError> {
    let mut bits = BitReaderRtl::new(headers.get(BYTES_BEFORE..).unwrap_or_default());
    let mut values = 0;
    for _ in 0..=bits.read_bits_leq32(8)? {
        let _signature = bits.read_bits_leq32(24)?;
        let dimensions = bits.read_bits_leq32(16)?.max(1);
        let entries = bits.read_bits_leq32(24)?;
        values += u64::from(dimensions) * u64::from(entries);
        if values > MAX_VALUES {
            return Err(format!("its codebooks hold more than {MAX_VALUES} values").into());
        }
        skip_lengths(&mut bits, entries)?;
        skip_lookup(&mut bits, entries, dimensions)?;
    }
    Ok(())
}

fn skip_lengths(bits: &mut BitReaderRtl<'_>, entries: u32) -> Result<(), DeviceError> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        bits.ignore_bits(5)?;
        let mut left = entries;
        while left > 0 {
            left = left.saturating_sub(bits.read_bits_leq32(left.ilog2() + 1)?);
        }
        return Ok(());
    }
    let is_sparse = bits.read_bool()?;
    for _ in 0..entries {
        if !is_sparse || bits.read_bool()? {
            bits.ignore_bits(5)?;
        }
    }
    Ok(())
}

fn skip_lookup(bits: &mut BitReaderRtl<'_>, entries: u32, dimensions: u32) -> Result<(), DeviceError> {
    let count = match bits.read_bits_leq32(4)? {
        0 => return Ok(()),
        // In `f32`, as the decoder has it, or the two could disagree on where the next codebook starts.
        1 => (entries as f32).powf((dimensions as f32).recip()) as u32,
        _ => entries * dimensions,
    };
    let _minimum_and_step = bits.read_bits_leq64(64)?;
    let width = bits.read_bits_leq32(4)? + 1;
    let _is_sequence = bits.read_bool()?;
    Ok(bits.ignore_bits(count * width)?)
}

#[cfg(test)]
mod tests {
    use symphonia::core::checksum::Crc32;
    use symphonia::core::io::Monitor;

    use crate::audio::decode::Reader;

    /// Each is a value and its width in bits.
    type Fields = Vec<(u64, u32)>;

    fn header(kind: u8, fields: &[(u64, u32)]) -> Vec<u8> {
        let bits =
            fields.iter().flat_map(|&(value, width)| (0..width).map(move |at| value.unbounded_shr(at) as u8 & 1));
        let bits: Vec<_> = bits.collect();
        let bytes = bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |sum, bit| sum << 1 | bit));
        [kind].into_iter().chain(*b"vorbis").chain(bytes).collect()
    }

    fn page(number: u32, flags: u8, frames: u64, packets: &[&[u8]]) -> Vec<u8> {
        let lace = |packet: &&[u8]| [vec![255; packet.len() / 255], vec![(packet.len() % 255) as u8]].concat();
        let lengths: Vec<_> = packets.iter().flat_map(lace).collect();
        let head = [&b"OggS\0"[..], &[flags], &frames.to_le_bytes(), &[0; 4], &number.to_le_bytes(), &[0; 4]].concat();
        let mut page = [head, vec![lengths.len() as u8], lengths, packets.concat()].concat();
        let mut checksum = Crc32::new(0);
        checksum.process_buf_bytes(&page);
        page[22..26].copy_from_slice(&checksum.crc().to_le_bytes());
        page
    }

    /// How many frames come of a silent mono file with these codebooks, which holds 256.
    fn frames_with(codebooks: &[Fields]) -> Result<usize, String> {
        let identification = header(1, &[(0, 32), (1, 8), (22_050, 32), (0, 96), (0x88, 8), (1, 1)]);
        let comments = header(3, &[(0, 64), (1, 1)]);
        let transform = [(0, 22)];
        let floor = [(0, 6), (1, 16), (0, 7), (7, 4)];
        let residue = [(0, 112)];
        let mapping_and_mode = [(0, 50), (0, 47), (1, 1)];
        let count = [(codebooks.len() as u64 - 1, 8)];
        let setup = [&count[..], &codebooks.concat(), &transform, &floor, &residue, &mapping_and_mode].concat();
        let pages = [
            page(0, 2, 0, &[&identification]),
            page(1, 0, 0, &[&comments, &header(5, &setup)]),
            page(2, 4, 256, &[&[0], &[0], &[0]]),
        ];
        let clip = Reader::open(pages.concat().into()).and_then(|reader| reader.into_clip(1000));
        clip.map(|clip| clip.num_frames()).map_err(|fault| fault.to_string())
    }

    fn codebook(dimensions: u64, entries: u64, lengths: &[(u64, u32)], lookup: u64, bytes_in_lookup: u32) -> Fields {
        let mut fields = [&[(0x56_4342, 24), (dimensions, 16), (entries, 24)], lengths, &[(lookup, 4)]].concat();
        if lookup != 0 {
            fields.extend([(0, 64), (7, 4), (1, 1), (u64::MAX, 8 * bytes_in_lookup)]);
        }
        fields
    }

    #[test]
    fn codebooks_of_every_form_count_towards_one_limit() {
        let dense = codebook(2, 4, &[(0, 2), (1, 5), (1, 5), (1, 5), (1, 5)], 1, 2);
        let sparse = codebook(2, 3, &[(0b10, 2), (1, 6), (0, 1), (1, 6)], 2, 6);
        let half_of_the_limit = codebook(16, 1 << 17, &[(1, 1), (16, 5), (1 << 17, 18)], 1, 2);
        let two_halves = vec![half_of_the_limit; 2];
        let small = vec![dense, sparse];
        assert_eq!(frames_with(&small), Ok(256));
        assert_eq!(frames_with(&two_halves), Ok(256));
        for too_many in [[&small[..], &two_halves].concat(), [&two_halves[..], &small].concat()] {
            assert_eq!(frames_with(&too_many), Err("its codebooks hold more than 4194304 values".to_owned()));
        }
    }

    #[test]
    fn a_codeword_of_more_than_32_bits_is_refused() {
        let fault = frames_with(&[codebook(1, 2, &[(1, 1), (31, 5), (0, 2), (2, 2)], 0, 0)]).unwrap_err();
        assert!(fault.contains("breaks the decoder"), "{fault}");
    }
}
