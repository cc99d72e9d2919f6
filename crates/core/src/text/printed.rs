//! The bytes that a program printed, as text.

use crate::prelude::*;

/// Bytes that are not UTF-8 are carried as these private-use characters: they equal nothing
/// that an author wrote, and the report can still show which byte it was.
const STRAY_BYTES: u32 = 0x10_FF00;

/// Any bytes as text, so that different bytes are different text.
pub fn verbatim(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let strays = chunk.invalid().iter();
        text.extend(strays.filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))));
    }
    text
}

/// What a program printed. Nothing is guessed here: it was told to print UTF-8.
pub fn output(bytes: &[u8]) -> String {
    let text = verbatim(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes));
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}

/// The byte that `character` carries, if it was no part of UTF-8.
pub fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STRAY_BYTES)?).ok()
}
