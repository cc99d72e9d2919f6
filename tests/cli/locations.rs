//! The source line that a finding points at.
