//! One file for each result format.

mod google;
mod jetpack;
mod llama_bench;
mod minibench;
mod v3;
mod xctest;

/// Every reader. The first that fits a JSON object reads it.
pub const READERS: &[&dyn super::reader::Reader] = &[
    &v3::V3,
    &minibench::Minibench,
    &llama_bench::LlamaBench,
    &jetpack::Jetpack,
    &google::GoogleBenchmark,
    &xctest::XcTest,
];
