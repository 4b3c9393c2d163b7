//! A fake GitHub that answers from a fixed list of files, for the tests of `results/loading.rs`.

pub use super::testing::access;
pub use crate::github::fake::FakeGitHub as FakeHost;
use crate::github::fake::reply;

impl FakeHost {
    /// Each pair is a path on `https://host.test`, and the body that it gives.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let host = Self::default();
        for (path, body) in files {
            host.always(&format!("GET https://host.test{path}"), reply(200, *body));
        }
        host
    }
}
