//! The image types that a SPIR-V module declares. This file stands alone, for the fuzzer.

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const OP_TYPE_IMAGE: u32 = 25;

/// The kinds of image that a device may lack.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ImageTypes {
    /// Depth images of one sample.
    pub depth: bool,
    pub multisample: bool,
}

/// Those in `module`, as far as it is whole. Bytes that are no SPIR-V have none.
pub fn image_types(module: &[u8]) -> ImageTypes {
    let is_swapped = !module.starts_with(&MAGIC.to_le_bytes());
    let word =
        |&bytes| if is_swapped { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) };
    let words: Vec<u32> = module.as_chunks().0.iter().map(word).collect();
    let mut rest = words.get(HEADER_WORDS..).filter(|_| words[0] == MAGIC).unwrap_or_default();
    let mut types = ImageTypes::default();
    while let Some((instruction, after)) =
        rest.first().and_then(|first| rest.split_at_checked((first >> 16).max(1) as usize))
    {
        if let &[first, _id, _sampled, _dimensions, depth, _arrayed, samples, ..] = instruction
            && first & 0xFFFF == OP_TYPE_IMAGE
        {
            types.depth |= depth == 1 && samples == 0;
            types.multisample |= samples == 1;
        }
        rest = after;
    }
    types
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A header, an instruction of no length, and an `OpTypeImage`.
    fn module(depth: u32, samples: u32, bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
        let image = [9 << 16 | OP_TYPE_IMAGE, 2, 1, 1, depth, 0, samples, 0, 0];
        [MAGIC, 0x10000, 0, 3, 0, 0].into_iter().chain(image).flat_map(bytes).collect()
    }

    #[test]
    fn each_kind_is_found_in_either_byte_order() {
        for bytes in [u32::to_le_bytes, u32::to_be_bytes] {
            let found = |depth, samples| image_types(&module(depth, samples, bytes));
            assert_eq!(found(0, 0), ImageTypes::default());
            assert_eq!(found(1, 0), ImageTypes { depth: true, multisample: false });
            assert_eq!(found(1, 1), ImageTypes { depth: false, multisample: true });
        }
    }

    #[test]
    fn a_cut_or_foreign_module_has_none() {
        let mut whole = module(1, 0, u32::to_le_bytes);
        for length in 0..whole.len() {
            assert_eq!(image_types(&whole[..length]), ImageTypes::default());
        }
        whole[0] ^= 1;
        assert_eq!(image_types(&whole), ImageTypes::default());
    }
}
