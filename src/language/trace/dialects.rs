//! How the probes call the tracer of each language that has them.

/// How a language's tracer is called.
pub struct Dialect {
    /// The language's name, which is also the ending of its sources.
    pub(super) language: &'static str,
    /// The function that writes a record, with a value for each `%s` in it, and returns true.
    pub(super) note: &'static str,
    /// The function that writes the one or the other of two records, and returns its condition.
    pub(super) decided: &'static str,
    /// What stands before a variable, in brackets, to make it a value for `note`.
    pub(super) show: &'static str,
    /// The path and the text of a source that must be compiled with the probes.
    pub(super) library: Option<(&'static str, &'static str)>,
}

const DIALECTS: [Dialect; 2] = [
    Dialect {
        language: "c",
        note: "grader_note",
        decided: "grader_decided",
        show: "grader_show",
        library: None,
    },
    Dialect {
        language: "java",
        note: "grader.Tracer.note",
        decided: "grader.Tracer.decided",
        show: "(Object)",
        library: Some(("grader/Tracer.java", include_str!("../java/Tracer.java"))),
    },
];

impl Dialect {
    /// The dialect of a language whose tracer cannot see decisions and assignments by itself.
    pub fn of(language: &str) -> Option<&'static Self> {
        DIALECTS.iter().find(|dialect| dialect.language == language)
    }
}
