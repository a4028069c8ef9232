//! Values as the bytes of a row: postcard's, compressed unless they are few.

use std::cell::Cell;

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// The size from which a value is worth compressing.
const COMPRESS_FROM: usize = 256;
/// A thread keeps no larger buffer from one value to the next.
const LARGEST_KEPT: usize = 1 << 20;

thread_local! {
    static BUFFERS: Cell<(Vec<u8>, Vec<u8>)> = const { Cell::new((Vec::new(), Vec::new())) };
}

/// Appends to a vector. postcard's own calls `memcpy` for each number, and most are one byte.
pub struct Append<'a>(pub &'a mut Vec<u8>);

impl Flavor for Append<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [only] => self.0.push(only),
            [first, second] => self.0.extend([first, second]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// A value's bytes, followed by whether they are compressed, with room for a checksum.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let (mut plain, mut packed) = BUFFERS.take();
    plain.clear();
    postcard::serialize_with_flavor(value, Append(&mut plain))?;
    let bytes = if plain.len() < COMPRESS_FROM {
        row(&[&plain, &[0]])
    } else {
        packed.resize(lz4_flex::block::get_maximum_output_size(plain.len()).max(packed.len()), 0);
        let size = lz4_flex::compress_into(&plain, &mut packed).map_err(Error::damaged)?;
        row(&[&(plain.len() as u32).to_le_bytes(), &packed[..size], &[1]])
    };
    if packed.len() <= LARGEST_KEPT {
        BUFFERS.set((plain, packed));
    }
    Ok(bytes)
}

fn row(parts: &[&[u8]]) -> Vec<u8> {
    let size: usize = parts.iter().map(|part| part.len()).sum();
    let mut bytes = Vec::with_capacity(size + crate::database::CHECKSUM_SIZE);
    parts.iter().for_each(|part| bytes.extend_from_slice(part));
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    match bytes.split_last() {
        Some((0, plain)) => Ok(postcard::from_bytes(plain)?),
        Some((_, packed)) => {
            let plain = lz4_flex::decompress_size_prepended(packed).map_err(Error::damaged)?;
            Ok(postcard::from_bytes(&plain)?)
        }
        None => Err(Error::damaged("a value is empty")),
    }
}
