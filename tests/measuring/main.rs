//! `run`, `bisect` and `cache` through the binary, in real git repositories.
#![cfg(unix)]

mod alerts;
mod bisect;
mod examples;
mod home;
mod phone;
mod processes;
mod run;
mod under_test;
