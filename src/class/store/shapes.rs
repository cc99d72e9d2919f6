//! How a result is stored. These types are the store's own, so the JSON reports can change without
//! a migration. Each lists every field of what it stands for, so a new field must be placed here.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::points::Points;
use crate::result::outcome::{Difference, Location, Measured, Position, Turn, Typed, Verdict};
use crate::result::{
    self, CaseResult, Chosen, CriterionResult, Fault, Finding, Graded, GroupCharge, GroupResult,
    Problem, SourceNote, Status,
};
use crate::run::Isolation;
use crate::text::catalogue::Lang;

/// Something that the store keeps.
pub trait Stored: Sized {
    /// What is written.
    type Shape: Serialize + DeserializeOwned;
    fn to_shape(&self) -> Self::Shape;
    fn from_shape(shape: Self::Shape) -> Self;
}

/// Writes a field in its stored shape.
pub fn serialize<T: Stored, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_shape().serialize(serializer)
}

/// Reads a field from its stored shape.
pub fn deserialize<'de, T: Stored, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Shape::deserialize(deserializer).map(T::from_shape)
}

impl<T: Stored> Stored for Vec<T> {
    type Shape = Vec<T::Shape>;

    fn to_shape(&self) -> Self::Shape {
        self.iter().map(T::to_shape).collect()
    }

    fn from_shape(shape: Self::Shape) -> Self {
        shape.into_iter().map(T::from_shape).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    type Shape = Option<T::Shape>;

    fn to_shape(&self) -> Self::Shape {
        self.as_ref().map(T::to_shape)
    }

    fn from_shape(shape: Self::Shape) -> Self {
        shape.map(T::from_shape)
    }
}

/// Values and words, which are written as they are.
macro_rules! as_they_are {
    ($($plain:ty),*) => {$(
        impl Stored for $plain {
            type Shape = Self;

            fn to_shape(&self) -> Self {
                self.clone()
            }

            fn from_shape(shape: Self) -> Self {
                shape
            }
        }
    )*};
}

/// Declares the type that stores another. A field after `unstored` gets the value given there.
/// A field that is added later needs `#[serde(default)]`, or a migration.
macro_rules! shapes {
    ($(
        $shape:ident for $working:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty),* $(,)? }
        $(unstored { $($other:ident: $value:expr),* })?;
    )*) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $shape {
            $($(#[$attribute])* $field: <$kind as Stored>::Shape),*
        }

        impl Stored for $working {
            type Shape = $shape;

            fn to_shape(&self) -> $shape {
                $shape { $($field: self.$field.to_shape()),* }
            }

            fn from_shape(shape: $shape) -> Self {
                Self { $($field: Stored::from_shape(shape.$field),)* $($($other: $value),*)? }
            }
        }
    )*};
}

as_they_are!(bool, u64, usize, f64, String, Points, Lang, Status, Verdict, Isolation);

shapes! {
    StoredResult for Graded {
        assignment: String,
        title: String,
        lang: Lang,
        status: Status,
        score: Option<Points>,
        max_score: Points,
        pass_mark: Points,
        pass_mark_reached: bool,
        deductions: Points,
        groups: Vec<GroupResult>,
        cases: Vec<CaseResult>,
        findings: Vec<Finding>,
        program: Option<Chosen>,
        isolation: Isolation,
        error: Option<Problem>,
        notes: Vec<String>,
    } unstored { format: result::FORMAT, partial: false, overridden: None, repriced: Vec::new(), comments: Vec::new() };
    StoredGroup for GroupResult {
        name: String,
        title: String,
        score: Points,
        max_score: Points,
        hidden: bool,
        passed: bool,
        hint: Option<String>,
        #[serde(default)]
        criteria: Vec<CriterionResult>,
        #[serde(default)]
        only_deducts: bool,
        #[serde(default)]
        takes_all: bool,
    };
    StoredCriterion for CriterionResult { name: String, title: String, points: Points } unstored { met: None };
    StoredCase for CaseResult {
        name: String,
        group: String,
        verdict: Verdict,
        hidden: bool,
        measured: Option<Measured>,
        dialogue: Vec<Turn>,
    };
    StoredFinding for Finding {
        kind: Verdict,
        title: String,
        message: String,
        signature: String,
        inputs: Vec<String>,
        cases: Vec<String>,
        hidden: bool,
        hint: Option<String>,
        dialogue: Vec<Turn>,
        cut_turns: usize,
        difference: Option<Difference>,
        location: Option<Location>,
        details: String,
        stderr: String,
        notes: Vec<String>,
        position: Option<Position>,
        typed: Option<Typed>,
        cost: Points,
        hidden_cost: Points,
        faults: Vec<Fault>,
        trail: Vec<SourceNote>,
        charges: Vec<GroupCharge>,
        blocked: Vec<String>,
    };
    StoredFault for Fault { key: String, title: String, group: Option<String>, broke: Points, blocked: Points };
    StoredCharge for GroupCharge { group: String, points: Points };
    StoredNote for SourceNote { location: Location, note: String, before: Vec<String>, after: Vec<String> };
    StoredLocation for Location { file: String, line: usize, source: Option<String> };
    StoredProgram for Chosen { file: String, language: Option<String>, why: String };
    StoredProblem for Problem { kind: String, message: String };
    StoredTurn for Turn { output: String, input: Option<String> };
    StoredDifference for Difference { expected: String, actual: String };
    StoredPosition for Position { line: u64, column: u64, lines_after: u64 };
    StoredInput for Typed { lines: Vec<String>, total: u64 };
    StoredUse for Measured { cpu_seconds: f64, peak_memory_mb: f64 };
}
