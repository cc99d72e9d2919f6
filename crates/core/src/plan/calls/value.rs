//! Plain values, whichever language wrote them.

use crate::prelude::*;

/// A value that is made only of a language's built-in types.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// What a function gives that returns no value.
    Nothing,
    /// A reference or a pointer to nothing, which is a value like any other.
    Null,
    Bool(bool),
    /// Its digits, since it may be of any size.
    Int(String),
    Float(f64),
    /// A decimal number of single precision, which has about seven digits.
    Single(f64),
    /// By code points, which need not be valid characters.
    Str(Vec<u32>),
    Bytes(Vec<u32>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// A set that its language shows as it does a list, so a list in any order stands for it.
    Unordered(Vec<Value>),
    /// Each entry is a tuple of its key and its value.
    Dict(Vec<Value>),
}
