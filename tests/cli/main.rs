//! Tests through the real binaries, with real programs.
#![cfg(unix)]

mod assignments;
mod authoring;
mod check;
mod class;
mod contests;
mod docs;
mod downloads;
mod formats;
mod layers;
mod limits;
mod sandbox;
mod sheets;
mod support;
mod systems;
mod warm;
