//! What the client needs from the outside world: HTTP, a clock, and somewhere to say that it is waiting.

use crate::error::{Error, Result};

/// A credential. Its `Debug` hides it, and it has no `Display`.
#[derive(Clone, PartialEq)]
pub struct Token(String);

impl Token {
    /// None for blank text. The error doesn't quote the text.
    pub fn new(text: &str) -> Result<Option<Self>> {
        let text = text.trim();
        if !text.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Error::new(
                "The token holds a space or a character that no token has",
                "Copy it again.",
            ));
        }
        Ok((!text.is_empty()).then(|| Self(text.into())))
    }

    pub(super) fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// The text without the token, in case a server echoes it. Nothing as short as a word is a real token.
    pub(super) fn hide_in(&self, text: &str) -> String {
        if self.0.len() < 8 {
            text.into()
        } else {
            text.replace(&self.0, "***")
        }
    }
}

impl std::fmt::Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Token(***)")
    }
}

/// One HTTP request. It has no `Debug`, since its headers can hold the token.
pub struct Call {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
    /// The most bytes of a reply to take.
    pub limit: u64,
}

#[derive(Clone, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

pub enum SendError {
    /// The request surely never left.
    #[cfg_attr(
        target_arch = "wasm32",
        expect(dead_code, reason = "fetch doesn't tell how far a request got")
    )]
    NotSent(String),
    /// It may have arrived.
    Lost(String),
    TooLarge,
}

pub trait Transport {
    /// Either hands back a redirect, or follows it without `Authorization` where it leaves the origin.
    async fn send(&self, call: &Call) -> Result<Reply, SendError>;
    async fn sleep(&self, seconds: f64);
    /// Seconds since the epoch.
    fn now(&self) -> f64;
    fn tell(&self, progress: &str);
}
