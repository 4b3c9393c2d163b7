//! Which addresses a request may go to.

use std::cell::Cell;

use url::{SyntaxViolation, Url};

pub const DEFAULT_API: &str = "https://api.github.com";

/// A plain http or https URL. None for one with a user name, a backslash or another scheme.
pub fn plain_url(text: &str) -> Option<Url> {
    resolve(None, text)
}

/// The plain URL that a `Location` or `Link` header names, which may be relative to the request's.
pub fn join(base: &Url, reference: &str) -> Option<Url> {
    resolve(Some(base), reference)
}

fn resolve(base: Option<&Url>, text: &str) -> Option<Url> {
    // The parser mends what a browser would mend. These faults can disguise the host, so they are
    // refused instead.
    let is_disguised = Cell::new(false);
    let notice = |violation| {
        use SyntaxViolation::*;
        if matches!(
            violation,
            Backslash | EmbeddedCredentials | ExpectedDoubleSlash | TabOrNewlineIgnored
        ) {
            is_disguised.set(true);
        }
    };

    let parser = Url::options().base_url(base);
    let url = parser.syntax_violation_callback(Some(&notice)).parse(text);
    url.ok()
        .filter(|url| !is_disguised.get() && matches!(url.scheme(), "http" | "https"))
}

/// Scheme, host and port, in lower case. None for anything but a plain URL.
pub fn origin(url: &str) -> Option<String> {
    Some(plain_url(url)?.origin().ascii_serialization())
}

/// The web site that belongs to an API URL.
pub fn site_of(api: &str) -> String {
    site_url(api).map_or_else(String::new, |site| site.origin().ascii_serialization())
}

/// The host of that site, with its port if it has an unusual one.
pub fn site_host(api: &str) -> Option<String> {
    Some(site_url(api)?.authority().into())
}

/// The API of `HOST` is either on `api.HOST`, or under a path of `HOST` itself.
fn site_url(api: &str) -> Option<Url> {
    let api = plain_url(api)?;
    let mut site = api.clone();

    if let Some(host) = api.domain().and_then(|domain| domain.strip_prefix("api.")) {
        site.set_host(Some(host)).ok()?;
    }
    Some(site)
}

/// The target of `rel="next"` in a `Link` header.
pub fn next_link(header: &str) -> Option<&str> {
    // A target can hold commas, so the header is split at its angle brackets.
    header.split('<').find_map(|link| {
        let (target, parameters) = link.split_once('>')?;
        parameters.contains(r#"rel="next""#).then_some(target)
    })
}

#[test]
fn an_origin_is_scheme_host_and_port() {
    assert_eq!(origin("HTTPS://API.github.com/x").unwrap(), DEFAULT_API);
    assert_eq!(origin("http://[::1]:80/a@b").unwrap(), "http://[::1]");
    assert_eq!(site_of(DEFAULT_API), "https://github.com");
    assert_eq!(site_of("https://ghe:8443/api/v3"), "https://ghe:8443");
    assert_eq!(site_host(DEFAULT_API).unwrap(), "github.com");
    assert_eq!(site_host("https://ghe:8443/api/v3").unwrap(), "ghe:8443");
    assert_eq!(site_host("nonsense"), None);
}

#[test]
fn only_plain_urls_have_an_origin() {
    for url in [
        "https://api.github.com@other/",
        "https://api.github.com\\@other",
        "https://me:secret@api.github.com",
        "https://@api.github.com",
        "https://api.git\thub.com",
        "https:api.github.com",
        "https:///api.github.com",
        "api.github.com",
        "javascript://x",
        "ftp://x",
    ] {
        assert_eq!(origin(url), None, "{url}");
    }
}

#[test]
fn a_header_may_name_a_relative_url() {
    let base = plain_url("https://a.test/x/y?page=1").unwrap();
    let joined = |reference| join(&base, reference).map(String::from);

    assert_eq!(joined("z").unwrap(), "https://a.test/x/z");
    assert_eq!(joined("/z").unwrap(), "https://a.test/z");
    assert_eq!(joined("//b.test/z").unwrap(), "https://b.test/z");
    assert_eq!(joined("/\\b.test"), None);
    assert_eq!(joined("//me@b.test"), None);
    assert_eq!(joined("file:///z"), None);
}

#[test]
fn the_next_page_is_found_among_other_links() {
    let header = r#"<a>; rel="prev", <b?x=1,2>; rel="next""#;

    assert_eq!(next_link(header), Some("b?x=1,2"));
    assert_eq!(next_link(r#"<a>; rel="prev""#), None);
}
