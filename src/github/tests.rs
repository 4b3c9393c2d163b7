use super::retry::{Step, step};
use super::*;

#[test]
fn repositories_and_runs_read_as_they_are_pasted() {
    for typed in [
        "a/b.c",
        " a/b.c/ ",
        "https://github.com/a/b.c/pulls?q=1",
        "git@github.com:a/b.c.git",
        "github.com/a/b.c",
    ] {
        assert_eq!(Repo::parse(typed).unwrap().to_string(), "a/b.c");
    }
    assert!(
        ["a", "a/..", "a/b/c", "a/b c"]
            .iter()
            .all(|typed| Repo::parse(typed).is_err())
    );
    assert!(
        !Repo::parse("https://me:secret@host/x")
            .unwrap_err()
            .to_string()
            .contains("secret")
    );
    assert_eq!(
        RunRef::parse("https://h/a/b/actions/runs/12/attempts/2").unwrap(),
        RunRef {
            repo: Repo::parse("a/b").ok(),
            id: 12
        }
    );
}

#[test]
fn an_origin_is_scheme_host_and_port() {
    assert_eq!(
        origin("HTTPS://API.github.com/x").unwrap(),
        "https://api.github.com"
    );
    assert!(
        [
            "https://api.github.com@other/",
            "https://api.github.com\\@other",
            "javascript://x"
        ]
        .iter()
        .all(|url| origin(url).is_none())
    );
    assert_eq!(
        address::next_link(r#"<a>; rel="prev", <b?x=1,2>; rel="next""#),
        Some("b?x=1,2")
    );
    assert_eq!(address::next_link(r#"<a>; rel="prev""#), None);
}

#[test]
fn a_write_is_repeated_only_where_it_did_nothing() {
    let reply = |status, body: &str| {
        Ok(Reply {
            status,
            headers: Vec::new(),
            body: body.into(),
        })
    };
    assert_eq!(step(false, &reply(502, ""), 1, 0.0), Step::Done);
    assert_eq!(
        step(false, &Err(SendError::Lost(String::new())), 1, 0.0),
        Step::Done
    );
    assert_eq!(
        step(false, &Err(SendError::NotSent(String::new())), 1, 0.0),
        Step::Again { after: 0.5 }
    );
    assert_eq!(
        step(true, &reply(502, ""), 2, 0.0),
        Step::Again { after: 1.0 }
    );
    assert_eq!(
        step(true, &reply(403, "a secondary rate limit"), 1, 0.0),
        Step::RateLimited { wait: 60.0 }
    );
    assert_eq!(
        step(true, &reply(403, "Resource not accessible"), 1, 0.0),
        Step::Done
    );
}

#[test]
fn a_token_hides_itself() {
    assert_eq!(
        format!("{:?}", Token::new(" secret\n").unwrap()),
        "Some(Token(***))"
    );
}

#[test]
fn workflow_inputs_are_read_through_anchors_but_not_through_a_bomb() {
    let file = WorkflowFile::parse("\u{feff}'on':\r\n  workflow_call: &in\r\n    inputs: {n: {default: 5, required: true}}\r\n  workflow_dispatch: *in").unwrap();
    assert_eq!(
        file.input("n")
            .map(|input| (input.required, &*input.default)),
        Some((true, "5"))
    );
    let levels: String = (1..40)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    let chain: String = (1..200)
        .map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1))
        .collect();
    let nested = format!(
        "{}{}{}",
        "&a [".repeat(60),
        "x".repeat(100_000),
        "]".repeat(60)
    );
    for yaml in [
        nested,
        format!("a0: &a0 x\n{levels}"),
        format!("a0: &a0 x\n{chain}"),
        "- ".repeat(5000),
    ] {
        assert!(
            WorkflowFile::parse(&yaml)
                .unwrap_err()
                .cause
                .contains("over the limit")
        );
    }
}
