//! `KEY.record`: a line with a checksum of the rest, a line of JSON (a [`Record`]), then the
//! [`Details`] and the [`Outcomes`] as two gzip members.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format1;
use super::record::{Details, Outcomes, Record};
use crate::files::Fingerprint;

/// A record's file, with its checksum checked.
pub enum RecordFile<'a> {
    Format1 { header: &'a [u8], zipped: &'a [u8] },
    Current { header: &'a [u8], zipped: &'a [u8] },
}

/// Enough to notice damage.
pub fn checksum(bytes: &[u8]) -> String {
    Fingerprint::default().add(bytes).short(16)
}

/// The bytes, after a line with their checksum.
pub fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    [checksum(bytes).as_bytes(), b"\n", bytes].concat()
}

/// What follows the line of the checksum, unless it is damaged.
pub fn verified(bytes: &[u8]) -> Option<&[u8]> {
    let (first, rest) = split_line(bytes)?;
    (first == checksum(rest).as_bytes()).then_some(rest)
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}

impl<'a> RecordFile<'a> {
    /// `None` if it is damaged.
    pub fn of(bytes: &'a [u8]) -> Option<Self> {
        if bytes.starts_with(b"{") {
            return split_line(bytes).map(|(header, zipped)| Self::Format1 { header, zipped });
        }
        split_line(verified(bytes)?).map(|(header, zipped)| Self::Current { header, zipped })
    }

    /// The whole result and the sources.
    pub fn details(&self) -> Option<Details> {
        let (Self::Format1 { zipped, .. } | Self::Current { zipped, .. }) = self;
        unzip(&mut &**zipped)
    }

    /// The first part, in the current format.
    pub fn record(&self) -> Option<Record> {
        match self {
            Self::Format1 { header, .. } => format1::record(header, &self.details()?),
            Self::Current { header, .. } => serde_json::from_slice(header).ok(),
        }
    }

    /// Format 1 has none that can be reused.
    pub fn outcomes(&self) -> Option<Outcomes> {
        let Self::Current { mut zipped, .. } = *self else { return None };
        io::copy(&mut GzDecoder::new(&mut zipped), &mut io::sink()).ok()?;
        unzip(&mut zipped)
    }
}

/// Reads one gzip member, and leaves `zipped` at the next.
fn unzip<T: DeserializeOwned>(zipped: &mut &[u8]) -> Option<T> {
    let mut json = Vec::new();
    GzDecoder::new(zipped).read_to_end(&mut json).ok()?;
    serde_json::from_slice(&json).ok()
}

fn zip_onto(bytes: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    let mut zipped = GzEncoder::new(bytes, Compression::fast());
    zipped.write_all(&serde_json::to_vec(value)?)?;
    zipped.finish().map(drop)
}

/// The bytes of a record's file.
pub fn encode(record: &Record, details: &Details, outcomes: &Outcomes) -> io::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec(record)?;
    bytes.push(b'\n');
    zip_onto(&mut bytes, details)?;
    zip_onto(&mut bytes, outcomes)?;
    Ok(with_checksum(&bytes))
}
