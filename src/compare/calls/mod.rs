//! Holds what a driver tells of calls and tests against what was expected.
