//! What is stored of one of A+'s submissions, from when it is accepted until A+ has its result.

use std::io::Write;
use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use crate::error::{Doing, Result, bad_file};
use crate::files;
use crate::report::course::{aplus_page, aplus_points};
use crate::report::text::View;
use crate::result::{Graded, Status};
use crate::text::catalogue::Lang;

const FORMAT: u32 = 1;

/// The errors that the student can mend by sending other files.
const UNFIT_FILES: [&str; 6] =
    ["no-program", "misnamed", "ambiguous", "unreadable", "unsafe-archive", "too-large"];

/// One accepted submission.
#[derive(Clone, Serialize, Deserialize)]
pub struct Receipt {
    format: u32,
    /// The exercise's name.
    pub exercise: String,
    /// Where on A+ the result goes.
    pub path: String,
    /// A+'s number for the user or the group.
    pub user: String,
    /// The language of the feedback.
    pub lang: Lang,
    /// When it came, in Unix seconds.
    pub received: u64,
    /// Each file's name, and its bytes in Base64. They are dropped once it is graded.
    files: Vec<(String, String)>,
    /// The result, once it is graded.
    pub assessment: Option<Assessment>,
    /// Nothing more is to be sent to A+.
    pub is_closed: bool,
}

/// A result in A+'s terms.
#[derive(Clone, Serialize, Deserialize)]
pub struct Assessment {
    /// The points, or why there are none.
    pub mark: AplusMark,
    /// The report as HTML, with nothing of the hidden cases.
    pub feedback: String,
    /// The stamp of the exercise that it was graded against.
    pub stamp: String,
}

/// What a submission comes to in A+.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AplusMark {
    /// The score and the most, as whole numbers.
    Points(u64, u64),
    /// The files hold no program to grade.
    Rejected,
    /// The grader could give no score, and staff must look.
    Error,
}

impl Assessment {
    /// Of a `result` that a student may see, against the exercise with this `stamp`.
    pub fn of(result: &Graded, stamp: &str) -> Self {
        let is_unfit = result.status == Status::Missing
            || result.error.as_ref().is_some_and(|error| UNFIT_FILES.contains(&&*error.kind));
        let mark = match aplus_points(result) {
            Some((score, most)) => AplusMark::Points(score, most),
            None if is_unfit => AplusMark::Rejected,
            None => AplusMark::Error,
        };
        Self { mark, feedback: aplus_page(result, &View::default()), stamp: stamp.to_owned() }
    }

    /// The meta tags of an answer that comes at once. A `points` tag would make even an error a grade.
    pub fn tags(&self) -> Vec<(&'static str, String)> {
        match self.mark {
            AplusMark::Points(score, most) => vec![
                ("status", "accepted".to_owned()),
                ("points", score.to_string()),
                ("max_points", most.to_string()),
            ],
            AplusMark::Rejected => vec![("status", "rejected".to_owned())],
            AplusMark::Error => vec![("status", "error".to_owned())],
        }
    }

    /// The form that is posted later. A+ wants points even with `error`, and does not count them then.
    pub fn form(&self) -> Result<String> {
        let (score, most, error) = match self.mark {
            AplusMark::Points(score, most) => (score, most, None),
            AplusMark::Rejected => (0, 1, Some("rejected")),
            AplusMark::Error => (0, 1, Some("error")),
        };
        let (score, most) = (score.to_string(), most.to_string());
        let mut fields =
            vec![("points", &*score), ("max_points", &most), ("feedback", &self.feedback)];
        fields.extend(error.map(|error| ("error", error)));
        serde_urlencoded::to_string(fields).doing("write a form")
    }
}

impl Receipt {
    /// Of a submission that is not graded yet.
    pub fn new(
        exercise: &str,
        path: &str,
        user: &str,
        lang: Lang,
        received: u64,
        files: &[(String, Vec<u8>)],
    ) -> Self {
        Self {
            format: FORMAT,
            exercise: exercise.to_owned(),
            path: path.to_owned(),
            user: user.to_owned(),
            lang,
            received,
            files: files
                .iter()
                .map(|(name, bytes)| (name.clone(), BASE64_STANDARD.encode(bytes)))
                .collect(),
            assessment: None,
            is_closed: false,
        }
    }

    /// The id of the submission, which it keeps if A+ sends it again.
    pub fn id(&self) -> String {
        let submission = self.path.split('?').next().unwrap_or_default();
        let print = files::Fingerprint::default().add(&self.exercise).add(submission);
        self.files.iter().fold(print, |print, (name, bytes)| print.add(name).add(bytes)).short(32)
    }

    /// Reads the receipt in `file`.
    pub fn read(file: &Path) -> Result<Self> {
        let stored: serde_json::Value =
            serde_json::from_slice(&std::fs::read(file).on("read", file)?)
                .map_err(|cause| bad_file(file, cause))?;
        if stored["format"] != FORMAT {
            return Err(bad_file(file, "a newer grader wrote it. Serve with that version"));
        }
        serde_json::from_value(stored).map_err(|cause| bad_file(file, cause))
    }

    /// Writes the receipt whole, and returns only once it is on the disk.
    pub fn write(&self, file: &Path) -> Result<()> {
        let json = serde_json::to_vec(self).doing("write JSON")?;
        files::replace_with(file, |file| file.write_all(&json).and_then(|()| file.sync_all()))?;
        let folder = file.parent().unwrap_or(file);
        std::fs::File::open(folder).and_then(|folder| folder.sync_all()).on("write", folder)
    }

    /// Takes the files out, each with its name.
    pub fn take_files(&mut self) -> Result<Vec<(String, Vec<u8>)>> {
        let decoded =
            |(name, text)| Ok((name, BASE64_STANDARD.decode(text).doing("read a stored file")?));
        std::mem::take(&mut self.files).into_iter().map(decoded).collect()
    }
}
