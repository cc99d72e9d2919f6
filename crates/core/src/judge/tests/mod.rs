//! Judging, scoring, findings and reports, on programs that are functions: no process is started.

mod bank;
mod console;
mod shapes;
