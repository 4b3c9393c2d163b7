use pollster::block_on;
use serde_json::json;

use super::retry::Retry;
use super::*;
use crate::github::fake::*;
use crate::github::names::Repo;

const RUN: &str = "GET /actions/runs/7";
const JOBS: &str = "GET /actions/runs/7/jobs";
const CANCEL: &str = "POST /actions/runs/7/cancel";
const ELSEWHERE: &str = "https://storage.test/file?signature=hush";

fn run() -> Answer {
    ok(json!({ "id": 7 }))
}

fn tokens_sent(github: &FakeGitHub) -> Vec<bool> {
    let has_token = |call: &Call| header_of(call, "Authorization").is_some();
    github.calls().iter().map(has_token).collect()
}

fn allowance_spent_for(seconds: u64) -> Answer {
    let spent = with_header(refusal(403, "No"), "x-ratelimit-remaining", "0");
    with_header(spent, "x-ratelimit-reset", &(START + seconds).to_string())
}

#[test]
fn a_write_is_repeated_only_where_it_did_nothing() {
    let decide = |method, outcome, tries| {
        let call = Call {
            method,
            url: String::new(),
            headers: Vec::new(),
            body: None,
            limit: 0,
        };
        Retry::decide(&call, &outcome, tries, 0.0)
    };
    let after = |seconds| Retry::After { seconds };
    let not_sent = Err(SendError::NotSent(String::new()));

    assert_eq!(decide("POST", reply(502, ""), 1), Retry::No);
    assert_eq!(decide("POST", lost(), 1), Retry::No);
    assert_eq!(decide("POST", not_sent, 1), after(0.5));
    assert_eq!(decide("GET", reply(502, ""), 2), after(1.0));

    let limited = decide("GET", reply(403, "a secondary rate limit"), 1);
    assert_eq!(limited, Retry::RateLimited { seconds: 60.0 });
    let refused = decide("GET", reply(403, "Resource not accessible"), 1);
    assert_eq!(refused, Retry::No);
}

#[test]
fn a_read_is_tried_four_times_with_growing_pauses() {
    let client = FakeGitHub::client();
    let github = client.transport();

    github.script(RUN, [lost(), reply(503, ""), reply(408, ""), run()]);
    assert_eq!(block_on(client.run(7)).unwrap().id, 7);
    assert_eq!(github.sleeps(), [0.5, 1.0, 2.0]);

    github.always(RUN, reply(500, "<html>"));
    assert_says(block_on(client.run(7)).unwrap_err(), "(500: no message)");
    assert_eq!(github.calls().len(), 8);
}

#[test]
fn a_failed_write_says_whether_it_may_have_happened() {
    let may_have_happened = |answer| {
        let client = FakeGitHub::client();
        client.transport().always(CANCEL, answer);
        block_on(client.cancel(7)).unwrap_err().outcome_unknown
    };

    assert!(may_have_happened(lost()));
    assert!(may_have_happened(reply(502, "")));
    assert!(!may_have_happened(refusal(403, "No")));
    assert!(!may_have_happened(Err(SendError::NotSent(
        "refused".into()
    ))));
}

#[test]
fn writes_are_a_second_apart() {
    let client = FakeGitHub::client();
    client.transport().always(CANCEL, reply(202, ""));

    block_on(client.cancel(7)).unwrap();
    block_on(client.cancel(7)).unwrap();
    assert_eq!(client.transport().sleeps(), [1.0]);
}

#[test]
fn a_short_rate_limit_is_waited_out() {
    let client = FakeGitHub::client();
    let github = client.transport();
    let slow_down = with_header(reply(429, ""), "Retry-After", "7");
    github.script(RUN, [allowance_spent_for(30), slow_down, run()]);

    block_on(client.run(7)).unwrap();
    assert_eq!(github.sleeps(), [31.0, 7.0]);
    assert_eq!(
        github.told()[0],
        "GitHub's rate limit is reached; waiting 31 s"
    );
    assert_eq!(client.allowance().unwrap().remaining, 0.0);
}

#[test]
fn a_long_rate_limit_is_an_error_unless_the_client_is_patient() {
    let client = FakeGitHub::client_with("");
    let github = client.transport();
    let limit = || allowance_spent_for(1799);
    github.script(RUN, [limit(), limit(), run()]);

    let failure = block_on(client.run(7)).unwrap_err();
    assert_says(failure, "Try again in 30 min. With a token");
    assert!(github.sleeps().is_empty());

    client.set_patience(3600.0);
    block_on(client.run(7)).unwrap();
    assert_eq!(github.sleeps(), [1800.0]);
}

#[test]
fn an_unchanged_reply_is_recalled_by_its_etag() {
    let client = FakeGitHub::client();
    let github = client.transport();
    github.script(RUN, [with_header(run(), "ETag", "v1"), reply(304, "")]);

    let first = block_on(client.run(7)).unwrap();
    assert_eq!(block_on(client.run(7)).unwrap(), first);

    let calls = github.calls();
    assert_eq!(header_of(&calls[0], "If-None-Match"), None);
    assert_eq!(header_of(&calls[1], "If-None-Match"), Some("v1"));
}

fn jobs_page(name: &str, next: &str) -> Answer {
    let page = ok(json!({ "jobs": [{ "name": name }] }));
    with_header(page, "Link", &format!(r#"<{next}>; rel="next""#))
}

#[test]
fn a_list_is_read_from_all_its_pages_and_the_token_stays_home() {
    let client = FakeGitHub::client();
    let github = client.transport();
    github.script(JOBS, [jobs_page("a", "?page=2"), jobs_page("b", ELSEWHERE)]);
    let last_page = ok(json!({ "jobs": [{ "name": "c" }] }));
    github.always(&format!("GET {ELSEWHERE}"), last_page);

    let jobs = block_on(client.jobs(7)).unwrap();
    let names: Vec<_> = jobs.iter().map(|job| &job.name).collect();
    assert_eq!(names, ["a", "b", "c"]);
    assert_eq!(tokens_sent(github), [true, true, false]);
}

#[test]
fn a_list_without_an_end_or_with_an_odd_link_is_refused() {
    let client = FakeGitHub::client();
    let github = client.transport();

    github.always(JOBS, jobs_page("a", "ftp://storage.test/"));
    assert_says(block_on(client.jobs(7)).unwrap_err(), "no plain http");
    assert_eq!(github.calls().len(), 1);

    github.always(JOBS, jobs_page("a", "?page=2"));
    assert_says(block_on(client.jobs(7)).unwrap_err(), "limit of 100 pages");
}

#[test]
fn a_redirect_keeps_the_token_only_within_the_apis_origin() {
    for (location, keeps_token) in [
        ("https://api.github.test/moved", true),
        ("http://api.github.test/moved", false),
        ("https://api.github.test:8443/moved", false),
        ("https://api.github.test.other.test/moved", false),
    ] {
        let client = FakeGitHub::client();
        let github = client.transport();
        github.always(RUN, redirect(location));
        github.always(&format!("GET {location}"), run());

        block_on(client.run(7)).unwrap();
        assert_eq!(tokens_sent(github), [true, keeps_token], "{location}");
    }
}

#[test]
fn some_redirects_are_not_followed() {
    let client = FakeGitHub::client();
    let github = client.transport();

    github.always(CANCEL, redirect(ELSEWHERE));
    assert_says(block_on(client.cancel(7)).unwrap_err(), "another host");
    github.always(RUN, redirect("https://api.github.test@other.test/"));
    assert_says(block_on(client.run(7)).unwrap_err(), "another host");
    assert_eq!(github.routes(), [CANCEL, RUN]);

    github.always(RUN, redirect("7"));
    assert_says(block_on(client.run(7)).unwrap_err(), "in a circle");
}

#[test]
fn only_a_plain_api_url_is_taken() {
    let connect = |api| {
        let repo = Repo::parse("a/b").unwrap();
        Client::new(FakeGitHub::default(), api, repo, None)
    };

    let enterprise = connect(" https://ghe.test/api/v3/ ").unwrap();
    assert_eq!(enterprise.page("/actions"), "https://ghe.test/a/b/actions");
    for api in [
        "ghe.test",
        "https://me@ghe.test",
        "https://ghe.test?",
        "https://ghe.test#a",
    ] {
        assert!(connect(api).is_err(), "{api}");
    }
}

#[test]
fn a_name_cannot_lead_to_another_endpoint() {
    let client = FakeGitHub::client();
    let github = client.transport();

    let failure = block_on(client.tip_of("../../x")).unwrap_err();
    assert_says(failure, "can't be the name");
    assert!(github.calls().is_empty());

    block_on(client.tip_of("%2e%2e/a?b#c")).unwrap();
    assert_eq!(
        github.routes()[0],
        "GET /git/ref/heads/%252e%252e/a%3Fb%23c"
    );
}

#[test]
fn each_refusal_has_its_next_step() {
    for (status, message, next) in [
        (401, "Bad credentials", "wrong or has expired"),
        (
            403,
            "Resource not accessible by integration",
            "lacks a permission",
        ),
        (403, "Must have admin rights", "write access to acme/models"),
        (404, "Not Found", "a private repository answers so too"),
        (410, "Gone", "retention-days"),
        (
            422,
            "Unexpected inputs provided",
            "doesn't declare that input",
        ),
        (
            422,
            "Required input 'a' not provided",
            "Give that input a value",
        ),
        (422, "No ref found for: x", "Name a branch or tag"),
        (422, "It does not have 'workflow_dispatch'", "under `on:`"),
        (
            422,
            "Cannot trigger a disabled workflow",
            "Enable the workflow",
        ),
        (
            422,
            "Something new",
            "Check the request against that message",
        ),
        (503, "Unavailable", "having trouble"),
    ] {
        let client = FakeGitHub::client();
        client.transport().always(CANCEL, refusal(status, message));
        assert_says(block_on(client.cancel(7)).unwrap_err(), next);
    }

    let without_token = FakeGitHub::client_with("");
    assert_says(block_on(without_token.run(7)).unwrap_err(), "give a token");
}

#[test]
fn odd_replies_are_errors_that_never_show_the_token() {
    for (answer, words) in [
        (refusal(401, &format!("Bad {TOKEN}")), "(401: Bad ***)"),
        (Err(SendError::Lost(TOKEN.into())), "api.github.test (***)"),
        (ok(json!({ "id": TOKEN })), r#"invalid type: string "***""#),
        (reply(200, "<html>"), "not what GitHub sends"),
        (Err(SendError::TooLarge), "over the limit of 32 MiB"),
    ] {
        let client = FakeGitHub::client();
        client.transport().always(RUN, answer);
        assert_says(block_on(client.run(7)).unwrap_err(), words);
    }
}

#[test]
fn a_download_follows_redirects_and_waits_only_briefly() {
    let github = FakeGitHub::default();
    let slow_down = with_header(reply(429, ""), "retry-after", "600");
    github.script("GET https://short.test/", [slow_down, redirect(ELSEWHERE)]);
    github.always(&format!("GET {ELSEWHERE}"), reply(200, "bytes"));

    let bytes = block_on(download(&github, "https://short.test", 9));
    assert_eq!(bytes.unwrap(), b"bytes");
    assert_eq!(github.sleeps(), [10.0]);
    assert!(github.calls().iter().all(|call| call.headers.is_empty()));
}

#[test]
fn a_failed_download_names_only_the_host() {
    let github = FakeGitHub::default();
    let cause = |url| block_on(download(&github, url, 9)).unwrap_err().cause;

    assert_eq!(cause(ELSEWHERE), "https://storage.test answered with 404");
    assert_eq!(
        cause("file:///a"),
        "the address is no plain http or https link"
    );

    github.always(&format!("GET {ELSEWHERE}"), lost());
    assert_eq!(
        cause(ELSEWHERE),
        "no answer from https://storage.test (timed out)"
    );
    assert_eq!(github.calls().len(), 1 + 4);
}
