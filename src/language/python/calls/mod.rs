//! Calls in Python.

mod notation;

/// The module with which the drivers of calls and of suites load a submission.
pub(super) const LOADING: (&str, &str) =
    ("grader_loading.py", include_str!("../grader_loading.py"));
