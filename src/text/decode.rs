//! Reads text however it was saved: UTF-8 or UTF-16, with or without a byte order mark, or in
//! the Windows code page.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

/// Bytes that are not UTF-8 are carried as these private-use characters: they equal nothing
/// that an author wrote, and the report can still show which byte it was.
const STRAY_BYTES: u32 = 0x10_FF00;

/// How a file was saved, so that a copy of it can be saved the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saved {
    encoding: &'static Encoding,
    mark: bool,
}

impl Saved {
    pub fn detect(bytes: &[u8]) -> Self {
        if let Some((encoding, _)) = Encoding::for_bom(bytes) {
            return Self { encoding, mark: true };
        }
        let zeros = |start| bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
        let mostly = |zeros: usize| zeros * 4 > bytes.len();
        let encoding = match std::str::from_utf8(bytes) {
            _ if mostly(zeros(1)) && !mostly(zeros(0)) => UTF_16LE,
            _ if mostly(zeros(0)) && !mostly(zeros(1)) => UTF_16BE,
            // A sample of a longer file may end in the middle of a character.
            Err(error) if error.error_len().is_some() || bytes.len() < 4096 => WINDOWS_1252,
            _ => UTF_8,
        };
        Self { encoding, mark: false }
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        self.encoding.decode_with_bom_removal(bytes).0.into_owned()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = if self.mark { format!("\u{feff}{text}") } else { text.to_owned() };
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }
}

/// A file that a person saved, with `\n` between its lines and no byte order mark.
pub fn clean(bytes: &[u8]) -> String {
    let text = Saved::detect(bytes).decode(bytes);
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\n') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    } else {
        text.replace('\r', "\n")
    }
}

/// What a program printed. Nothing is guessed here: it was told to print UTF-8.
pub fn output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).utf8_chunks() {
        text.push_str(chunk.valid());
        let strays = chunk.invalid().iter();
        text.extend(strays.filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))));
    }
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}

pub fn stray_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STRAY_BYTES)?).ok()
}

/// The letters of the DOS code pages 437 and 850 from 0x80 on, which Windows uses in zip files.
const DOS_LETTERS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑ";

/// A file's name in composed Unicode, from UTF-8, a DOS code page or the Windows one.
pub fn name(bytes: &[u8]) -> String {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.nfc().collect();
    }
    let dos = |&byte: &u8| match byte {
        0..0x80 => Some(char::from(byte)),
        _ => DOS_LETTERS.chars().nth(usize::from(byte - 0x80)),
    };
    let as_dos: Option<String> = bytes.iter().map(dos).collect();
    as_dos.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
}

/// [`clean`] for files too large to hold.
pub struct Cleaned<R> {
    source: R,
    decoder: Option<Decoder>,
    ready: io::Cursor<Vec<u8>>,
    held_return: bool,
}

impl<R: BufRead> Cleaned<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let decoder = Saved::detect(source.fill_buf()?).encoding.new_decoder_with_bom_removal();
        Ok(Self { source, decoder: Some(decoder), ready: Default::default(), held_return: false })
    }
}

impl<R: BufRead> Read for Cleaned<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.ready.read(buffer)?;
            let Some(decoder) = self.decoder.as_mut().filter(|_| read == 0 && !buffer.is_empty())
            else {
                return Ok(read);
            };
            let chunk = self.source.fill_buf()?;
            let chunk = &chunk[..chunk.len().min(1 << 16)];
            let last = chunk.is_empty();
            let mut text = String::with_capacity(chunk.len() * 3 + 16);
            if self.held_return {
                text.push('\r');
            }
            let (_, used, _) = decoder.decode_to_string(chunk, &mut text, last);
            self.source.consume(used);
            self.held_return = !last && text.ends_with('\r');
            if self.held_return {
                text.pop();
            }
            if last {
                self.decoder = None;
            }
            self.ready = io::Cursor::new(text.replace("\r\n", "\n").into_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same_and_is_written_back_the_same() {
        for encoding in [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252] {
            for mark in [false, encoding != WINDOWS_1252] {
                let saved = Saved { encoding, mark };
                let bytes = saved.encode("päivää\r\nhei\r\n");
                assert_eq!(Saved::detect(&bytes), saved);
                assert_eq!(clean(&bytes), "päivää\nhei\n");
                let streamed = io::read_to_string(Cleaned::new(&bytes[..]).unwrap()).unwrap();
                assert_eq!(streamed, "päivää\nhei\n");
            }
        }
    }

    #[test]
    fn a_name_reads_the_same_from_every_system() {
        for bytes in [
            "Mäki Ö".as_bytes(),
            "Ma\u{308}ki O\u{308}".as_bytes(),
            b"M\x84ki \x99",
            b"M\xe4ki \xd6",
        ] {
            assert_eq!(name(bytes), "Mäki Ö");
        }
    }
}
