//! `KEY.record`: a line with a checksum of the rest, a line of JSON (a [`Record`]), then the
//! [`Details`] and the [`Outcomes`] as two gzip members.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::info::FORMAT;
use super::record::{Details, Outcomes, Record};
use crate::files::Fingerprint;

/// A record's file, with its checksum checked.
pub struct RecordFile<'a> {
    header: &'a [u8],
    zipped: &'a [u8],
}

/// A record's line of JSON. It names its format, since `run.json` may be lost.
#[derive(Serialize, Deserialize)]
struct Header<R> {
    format: u32,
    record: R,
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

/// The first line of `bytes`, and the rest.
pub fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}

impl<'a> RecordFile<'a> {
    /// `None` if it is damaged.
    pub fn of(bytes: &'a [u8]) -> Option<Self> {
        split_line(verified(bytes)?).map(|(header, zipped)| Self { header, zipped })
    }

    /// The whole result and the sources.
    pub fn details(&self) -> Option<Details> {
        unzip(&mut &*self.zipped)
    }

    /// The first part.
    pub fn record(&self) -> Option<Record> {
        let Header { format, record } = serde_json::from_slice(self.header).ok()?;
        (format == FORMAT).then_some(record)
    }

    /// The runs that a regrade may reuse.
    pub fn outcomes(&self) -> Option<Outcomes> {
        let mut zipped = self.zipped;
        io::copy(&mut GzDecoder::new(&mut zipped), &mut io::sink()).ok()?;
        unzip(&mut zipped)
    }
}

/// Reads one gzip member, and leaves `zipped` at the next.
pub fn unzip<T: DeserializeOwned>(zipped: &mut &[u8]) -> Option<T> {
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
    let mut bytes = serde_json::to_vec(&Header { format: FORMAT, record })?;
    bytes.push(b'\n');
    zip_onto(&mut bytes, details)?;
    zip_onto(&mut bytes, outcomes)?;
    Ok(with_checksum(&bytes))
}
