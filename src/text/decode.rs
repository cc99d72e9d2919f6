//! Reads text as editors and spreadsheets save it: UTF-8, UTF-16 with a byte order mark, or the
//! Windows code page.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
pub use grader_core::text::printed::{output, verbatim};
use oem_cp::code_table::DECODING_TABLE_CP850;
use unicode_normalization::UnicodeNormalization;

/// A file's text, a line at a time, each with its line break.
pub type TextLines = Box<dyn Iterator<Item = io::Result<String>>>;

/// How a file was saved, so that a copy of it can be saved the same way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Saved {
    encoding: &'static Encoding,
    mark: bool,
}

impl Saved {
    /// How `bytes`, which are a whole file, were saved.
    pub fn detect(bytes: &[u8]) -> Self {
        Self::of_file(bytes).expect("memory can be read")
    }

    /// Reads `file` through, to see how it was saved. What is not Unicode is Windows-1252: a
    /// guess among code pages takes some such files for Hebrew, and would fail right programs.
    pub fn of_file(mut file: impl BufRead) -> io::Result<Self> {
        let start = file.fill_buf()?;
        if let Some((encoding, _)) = Encoding::for_bom(start) {
            return Ok(Self { encoding, mark: true });
        }
        let encoding = match file.lines().find_map(Result::err) {
            None => UTF_8,
            Some(error) if error.kind() == io::ErrorKind::InvalidData => WINDOWS_1252,
            Some(error) => return Err(error),
        };
        Ok(Self { encoding, mark: false })
    }

    /// The text of `file`, with `\n` between its lines and no byte order mark.
    pub fn lines(self, file: impl Read) -> impl Iterator<Item = io::Result<String>> {
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(self.encoding))
            .bom_override(true)
            .build(file);
        lines_of(BufReader::new(decoded)).enumerate().map(|(number, line)| {
            let line = String::from_utf8(line?).map_err(io::Error::other)?;
            let line = if number == 0 { line.trim_start_matches('\u{feff}') } else { &line };
            Ok(match line.strip_suffix("\r\r\n").or(line.strip_suffix("\r\n")) {
                Some(text) => format!("{text}\n"),
                None => line.to_owned(),
            })
        })
    }

    /// The text as it was saved, line ends included.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.encoding.decode_with_bom_removal(bytes).0.into_owned()
    }

    /// The bytes of `text`, saved in this way.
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

fn lines_of(mut file: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        file.read_until(b'\n', &mut line).map(|length| (length > 0).then_some(line)).transpose()
    })
}

/// A file that a person saved, with `\n` between its lines and no byte order mark.
pub fn clean(bytes: &[u8]) -> String {
    Saved::detect(bytes).lines(bytes).collect::<io::Result<_>>().expect("memory can be read")
}

/// [`verbatim`] for a file of any size.
pub fn verbatim_lines(file: Box<dyn BufRead>) -> TextLines {
    Box::new(lines_of(file).map(|line| Ok(verbatim(&line?))))
}

/// [`output`] for a file of any size.
pub fn output_lines(file: Box<dyn BufRead>) -> TextLines {
    Box::new(lines_of(file).map(|line| Ok(output(&line?))))
}

/// The last of the letters that the DOS code pages share. Windows-1252 has its letters after it.
const LAST_DOS_LETTER: u8 = 0xA5;

/// A file's name in composed Unicode: from UTF-8, from the DOS code page that Windows uses in zip
/// files, or from Windows-1252.
pub fn name(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.nfc().collect(),
        Err(_) if bytes.iter().all(|&byte| byte <= LAST_DOS_LETTER) => {
            oem_cp::decode_string_complete_table(bytes, &DECODING_TABLE_CP850)
        }
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_the_same_and_is_written_back_the_same() {
        for encoding in [UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252] {
            for mark in [encoding == UTF_16LE || encoding == UTF_16BE, encoding != WINDOWS_1252] {
                let saved = Saved { encoding, mark };
                let bytes = saved.encode("päivää\r\nhei\r\n");
                assert_eq!(Saved::detect(&bytes), saved);
                assert_eq!(clean(&bytes), "päivää\nhei\n");
                let streamed: String = saved.lines(&bytes[..]).map(Result::unwrap).collect();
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
