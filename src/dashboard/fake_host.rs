//! A transport for the tests of this folder, which answers from a fixed list of files.

use super::connection::GitHubAccess;
use crate::github::{Call, Reply, SendError, Transport};

#[derive(Clone, Copy)]
pub struct FakeHost {
    /// Each pair is the end of a URL, and the body that it gives.
    files: &'static [(&'static str, &'static str)],
    status_of_the_rest: u16,
}

impl FakeHost {
    pub const fn new(files: &'static [(&str, &str)]) -> Self {
        Self {
            files,
            status_of_the_rest: 404,
        }
    }

    /// As GitHub answers a token that may do nothing else.
    pub const fn forbidding_the_rest(self) -> Self {
        Self {
            status_of_the_rest: 403,
            ..self
        }
    }
}

impl Transport for FakeHost {
    async fn send(&self, call: &Call) -> Result<Reply, SendError> {
        let found = self.files.iter().find(|(end, _)| call.url.ends_with(end));

        Ok(Reply {
            status: found.map_or(self.status_of_the_rest, |_| 200),
            headers: Vec::new(),
            body: found.map_or("{}", |(_, body)| body).into(),
        })
    }

    async fn sleep(&self, _: f64) {}

    fn now(&self) -> f64 {
        0.0
    }

    fn tell(&self, _: &str) {}
}

pub fn access() -> GitHubAccess {
    GitHubAccess {
        api_url: "https://api.test".into(),
        token: "secret".into(),
        repo: "o/r".into(),
    }
}
