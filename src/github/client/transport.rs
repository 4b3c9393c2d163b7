//! What the client needs from the outside: HTTP, a clock, and somewhere to say that it is waiting.

/// The command line has one over `ureq`, the page one over `fetch`, and the tests a scripted one.
pub trait Transport {
    /// Either hands back a redirect, or follows it and drops `Authorization` if the origin changes.
    async fn send(&self, call: &Call) -> Result<Reply, SendError>;
    async fn sleep(&self, seconds: f64);
    /// Seconds since the epoch.
    fn now(&self) -> f64;
    /// Tells the user what is taking time.
    fn tell(&self, progress: &str);
}

/// One HTTP request. It has no `Debug`, since its headers can hold the token.
#[derive(Clone)]
pub struct Call {
    pub method: &'static str,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
    /// The most bytes of a reply to take.
    pub limit: u64,
}

impl Call {
    pub fn is_read(&self) -> bool {
        self.method == "GET"
    }
}

#[derive(Clone, Default)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, wanted: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .map(|(_, value)| value.as_str())
    }

    pub(super) fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Where the reply sends the request on to, if it does.
    pub(super) fn redirect(&self) -> Option<&str> {
        self.header("location")
            .filter(|_| (300..400).contains(&self.status))
    }
}

/// Why a request has no reply.
#[derive(Debug, Clone)]
pub enum SendError {
    /// The request surely never left. A browser can't tell, so it never says this.
    NotSent(String),
    /// It may have arrived.
    Lost(String),
    /// The reply is over [`Call::limit`].
    TooLarge,
}
