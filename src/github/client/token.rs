//! The credential, kept out of everything that is printed.

use std::fmt;

use crate::error::{Error, Result};

/// No real token is shorter. Hiding a dummy as short as a word would garble every reply.
const SHORTEST_HIDDEN: usize = 8;

/// A GitHub token. Its `Debug` hides it, and it has no `Display`.
#[derive(Clone, PartialEq)]
pub struct Token(String);

impl Token {
    /// None for blank text. The error doesn't quote the text.
    pub fn new(text: &str) -> Result<Option<Self>> {
        let text = text.trim();
        if !text.chars().all(|c| c.is_ascii_graphic()) {
            let cause = "The token holds a space or a character that no token has";
            return Err(Error::new(cause, "Copy it again."));
        }

        Ok((!text.is_empty()).then(|| Self(text.into())))
    }

    /// The value of the `Authorization` header.
    pub(super) fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// The text without the token, in case a server echoes it.
    pub(super) fn hide_in(&self, text: &str) -> String {
        if self.0.len() < SHORTEST_HIDDEN {
            return text.into();
        }
        text.replace(&self.0, "***")
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Token(***)")
    }
}

#[test]
fn a_token_hides_itself() {
    let token = Token::new(" secret\n").unwrap();
    assert_eq!(format!("{token:?}"), "Some(Token(***))");
}
