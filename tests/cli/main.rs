//! Tests through the real binaries, with real programs.
#![cfg(unix)]

mod assignments;
mod authoring;
mod check;
mod class;
mod comparing;
mod contests;
mod course;
mod docs;
mod downloads;
mod formats;
mod inventory;
mod languages;
mod layers;
mod limits;
mod locations;
mod release;
mod reports;
mod review;
mod sandbox;
mod scoring;
mod serve;
mod sheets;
mod support;
mod systems;
mod warm;
