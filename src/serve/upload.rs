//! Reads the files of a request, within the limits of size and time.

use std::time::Duration;

use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{StatusCode, header};

use super::denial::Denial;
use crate::limits::MEGABYTE;
use crate::text::decode;

const TIME_TO_SEND: Duration = Duration::from_secs(20);
/// Beside its files, a request has room for this many bytes of headings and other fields.
const ROOM_FOR_FORM: usize = 256 * 1024;
/// The field in which the page sends the result of the last try.
const PREVIOUS: &str = "previous";

/// What a form sent.
#[derive(Default)]
pub struct Upload {
    /// Each file's name and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// The JSON of the result to compare with, or nothing.
    pub previous: Vec<u8>,
}

/// The most bytes in a request whose files may be `megabytes` large.
pub fn largest_request(megabytes: usize) -> usize {
    megabytes * MEGABYTE as usize + ROOM_FOR_FORM
}

impl Upload {
    /// Reads a multipart form, whose files may be `megabytes` large together.
    pub async fn read(request: Request, megabytes: usize) -> Result<Self, Denial> {
        let too_large = Denial::TooLarge { megabytes };
        let length = request.headers().get(header::CONTENT_LENGTH);
        let length = length.and_then(|length| length.to_str().ok()?.parse::<usize>().ok());
        if length > Some(largest_request(megabytes)) {
            return Err(too_large);
        }
        let form = Multipart::from_request(request, &()).await.map_err(|_| Denial::NoFile)?;
        let upload = match tokio::time::timeout(TIME_TO_SEND, Self::fields(form)).await {
            Ok(Ok(upload)) => upload,
            Ok(Err(cause)) if cause.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                return Err(too_large);
            }
            Ok(Err(_)) => return Err(Denial::Malformed),
            Err(_) => return Err(Denial::SlowUpload { seconds: TIME_TO_SEND.as_secs() }),
        };
        let size: usize = upload.files.iter().map(|(_, bytes)| bytes.len()).sum();
        match upload.files.len() {
            0 => Err(Denial::NoFile),
            _ if size > megabytes * MEGABYTE as usize => Err(too_large),
            _ => Ok(upload),
        }
    }

    async fn fields(mut form: Multipart) -> Result<Self, MultipartError> {
        let mut upload = Self::default();
        while let Some(field) = form.next_field().await? {
            // Some clients send the whole path, and a browser sends no name where no file was chosen.
            let name = field.file_name().and_then(|path| path.rsplit(['/', '\\']).next());
            match name
                .filter(|name| !name.is_empty())
                .map(|name| decode::name(name.as_bytes()).to_string())
            {
                Some(name) => upload.files.push((name, field.bytes().await?.into())),
                None if field.name() == Some(PREVIOUS) => {
                    upload.previous = field.bytes().await?.into()
                }
                None => {}
            }
        }
        Ok(upload)
    }
}
