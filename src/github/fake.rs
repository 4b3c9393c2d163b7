//! A [`Transport`] for tests: scripted replies, a clock that only sleeping moves, and a record of
//! every call.
//!
//! A route is a method and an address, such as `GET /actions/runs/7`. The repository's part of the
//! address may be left out, and so may the query. A route without a script answers 404.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::client::{Call, Client, Reply, SendError, Token, Transport};
use super::names::Repo;

/// No name under `.test` exists, and nothing here opens a socket.
pub const API: &str = "https://api.github.test";
pub const REPO_API: &str = "https://api.github.test/repos/acme/models";
pub const REPO_SITE: &str = "https://github.test/acme/models";
pub const TOKEN: &str = "not-a-real-token";
/// The clock starts at 2026-01-02T00:00:00Z.
pub const START: u64 = 1_767_312_000;

pub type Answer = Result<Reply, SendError>;

#[derive(Default)]
pub struct FakeGitHub {
    scripts: RefCell<HashMap<String, VecDeque<Answer>>>,
    calls: RefCell<Vec<Call>>,
    sleeps: RefCell<Vec<f64>>,
    told: RefCell<Vec<String>>,
    elapsed: Cell<f64>,
    forbids_the_rest: Cell<bool>,
}

impl FakeGitHub {
    /// A client of `acme/models` with a token. Its `transport()` is the fake.
    pub fn client() -> Client<Self> {
        Self::client_with(TOKEN)
    }

    pub fn client_with(token: &str) -> Client<Self> {
        let repo = Repo::parse("acme/models").unwrap();
        Client::new(Self::default(), API, repo, Token::new(token).unwrap()).unwrap()
    }

    /// Replaces a route's script. The answers are given in turn, and the last one for ever.
    pub fn script(&self, route: &str, answers: impl IntoIterator<Item = Answer>) {
        let answers = answers.into_iter().collect();
        self.scripts.borrow_mut().insert(route.into(), answers);
    }

    pub fn always(&self, route: &str, answer: Answer) {
        self.script(route, [answer]);
    }

    /// Routes without a script answer 403, as they do for a token that may do nothing else.
    pub fn forbid_the_rest(&self) {
        self.forbids_the_rest.set(true);
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.borrow().clone()
    }

    /// The route of each call, without its query.
    pub fn routes(&self) -> Vec<String> {
        let routes = self.calls().into_iter().map(|call| route_of(&call));
        routes.map(|route| without_query(&route).into()).collect()
    }

    /// The body of each write.
    pub fn written(&self) -> Vec<Value> {
        let writes = self.calls().into_iter().filter(|call| !call.is_read());
        let parse = |body: String| serde_json::from_str(&body).unwrap();

        writes
            .map(|call| call.body.map_or(Value::Null, parse))
            .collect()
    }

    pub fn sleeps(&self) -> Vec<f64> {
        self.sleeps.borrow().clone()
    }

    pub fn told(&self) -> Vec<String> {
        self.told.borrow().clone()
    }

    fn unscripted(&self) -> Answer {
        if self.forbids_the_rest.get() {
            refusal(403, "Forbidden")
        } else {
            refusal(404, "Not Found")
        }
    }

    fn next_answer(&self, route: &str) -> Option<Answer> {
        let mut scripts = self.scripts.borrow_mut();
        let script = scripts.get_mut(route)?;

        match script.len() {
            1 => script.front().cloned(),
            _ => script.pop_front(),
        }
    }
}

impl Transport for FakeGitHub {
    async fn send(&self, call: &Call) -> Answer {
        self.calls.borrow_mut().push(call.clone());

        let route = route_of(call);
        self.next_answer(&route)
            .or_else(|| self.next_answer(without_query(&route)))
            .unwrap_or_else(|| self.unscripted())
    }

    async fn sleep(&self, seconds: f64) {
        self.sleeps.borrow_mut().push(seconds);
        self.elapsed.set(self.elapsed.get() + seconds);
    }

    fn now(&self) -> f64 {
        START as f64 + self.elapsed.get()
    }

    fn tell(&self, progress: &str) {
        self.told.borrow_mut().push(progress.into());
    }
}

fn route_of(call: &Call) -> String {
    let address = call.url.strip_prefix(REPO_API).unwrap_or(&call.url);
    format!("{} {address}", call.method).trim_end().into()
}

fn without_query(route: &str) -> &str {
    route.split_once('?').map_or(route, |(path, _)| path)
}

pub fn header_of<'c>(call: &'c Call, wanted: &str) -> Option<&'c str> {
    let (_, value) = call.headers.iter().find(|(name, _)| *name == wanted)?;
    Some(value)
}

pub fn reply(status: u16, body: impl Into<Vec<u8>>) -> Answer {
    Ok(Reply {
        status,
        headers: Vec::new(),
        body: body.into(),
    })
}

pub fn ok(body: Value) -> Answer {
    reply(200, body.to_string())
}

pub fn refusal(status: u16, message: &str) -> Answer {
    reply(status, json!({ "message": message }).to_string())
}

pub fn redirect(location: &str) -> Answer {
    with_header(reply(307, ""), "location", location)
}

/// The request may have arrived, but no reply did.
pub fn lost() -> Answer {
    Err(SendError::Lost("timed out".into()))
}

/// What a proxy or a sign-in page may answer in GitHub's place.
pub fn foreign_successes() -> [Answer; 5] {
    [
        reply(200, "<html>Sign in</html>"),
        reply(202, "<html>Queued for review</html>"),
        reply(200, "OK"),
        reply(200, ""),
        ok(json!({ "status": "blocked" })),
    ]
}

/// A file as the contents endpoint gives it.
pub fn file(text: &str) -> Answer {
    ok(json!({ "encoding": "base64", "content": BASE64_STANDARD.encode(text) }))
}

/// A workflow's list of runs.
pub fn runs(runs: &[Value]) -> Answer {
    ok(json!({ "workflow_runs": runs }))
}

pub fn with_header(answer: Answer, name: &str, value: &str) -> Answer {
    let mut reply = answer?;
    reply.headers.push((name.into(), value.into()));
    Ok(reply)
}

/// Asserts that an error's cause and next step, together, hold these words.
#[track_caller]
pub fn assert_says(error: impl Into<crate::Error>, words: &str) {
    let said = error.into().to_string();
    assert!(said.contains(words), "'{words}' is not in: {said}");
}
