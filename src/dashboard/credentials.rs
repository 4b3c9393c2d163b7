//! An API's address and the token for it. Neither ever comes from a link, a catalog or a reply.

use crate::error::Result;
use crate::github::{Client, DEFAULT_API, Repo, Token, Transport, origin};

/// Either can be empty. It has no `Debug`, since it holds the token.
#[derive(Clone, Default, PartialEq)]
pub struct Credentials {
    pub api_url: String,
    pub token: String,
}

impl Credentials {
    /// What the user typed outranks what the host set. The host's token is for the host's API
    /// alone, or a user could have it sent to a server of their own.
    pub fn in_force(of_host: &Self, typed: &Self) -> Self {
        let api = match typed.api_url.as_str() {
            "" => of_host.api(),
            _ => typed.api(),
        };
        let lends_token = typed.token.is_empty() && origin(api) == origin(of_host.api());
        let owner = if lends_token { of_host } else { typed };

        Self {
            api_url: api.into(),
            token: owner.token.trim().into(),
        }
    }

    pub fn api(&self) -> &str {
        match self.api_url.trim() {
            "" => DEFAULT_API,
            api => api,
        }
    }

    pub fn client<T: Transport>(&self, transport: T, repo: Repo) -> Result<Client<T>> {
        Client::new(transport, self.api(), repo, Token::new(&self.token)?)
    }

    /// What the token needs, and the one place that it is sent to.
    pub fn notice(&self) -> String {
        let destination = origin(self.api()).unwrap_or_else(|| "a valid API URL".into());

        format!(
            "The token needs Actions (write to start a run, read to follow one) and Contents \
             (read), or a classic token's repo scope. It is sent only to {destination}."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(api_url: &str, token: &str) -> Credentials {
        Credentials {
            api_url: api_url.into(),
            token: token.into(),
        }
    }

    #[test]
    fn a_hosts_token_goes_to_no_typed_address() {
        let of_host = at("https://ghe.test/api/v3", "hosts");
        let token = |typed| Credentials::in_force(&of_host, &typed).token;

        assert_eq!(token(at("", "")), "hosts");
        assert_eq!(token(at("", "typed")), "typed");
        assert_eq!(token(at("https://other.test", "")), "");
    }

    #[test]
    fn the_notice_says_where_the_token_goes() {
        let notice = |api_url| at(api_url, "").notice();

        assert!(notice(" ").ends_with(" to https://api.github.com."));
        assert!(notice("https://ghe.test/api/v3").ends_with(" to https://ghe.test."));
        assert!(notice("nonsense").ends_with(" to a valid API URL."));
    }
}
