//! Which run a dispatch made, where GitHub's reply doesn't say.

use serde_json::json;

use super::scene::*;
use crate::github::fake::*;

/// An older server's reply to a dispatch.
fn accepted() -> Answer {
    reply(204, "")
}

/// A workflow without a nonce. Run 1 was there before, and the `later` lists follow the dispatch.
fn without_nonce(answer: Answer, later: &[&[u64]]) -> Scene {
    let scene = Scene::with(START_RUN, answer);
    let workflow = file(&workflow_with("models, devices"));
    scene.github().always(WORKFLOW_FILE, workflow);

    // The runs are listed once for preflight, and once more just before the dispatch.
    let before: [&[u64]; 2] = [&[1], &[1]];
    let listing = |ids: &&[u64]| runs(&Vec::from_iter(ids.iter().map(|&id| run_titled(id, ""))));
    let listings = before.iter().chain(later).map(listing);
    scene.github().script(RUNS, listings);
    scene
}

#[test]
fn an_older_server_is_asked_again_without_the_new_parameter() {
    let mut scene = Scene::new();
    let unknown = refusal(422, "\"return_run_details\" is not a permitted key.");
    scene.github().script(START_RUN, [unknown, accepted()]);

    scene.start();
    let written = scene.github().written();
    assert_eq!(written.len(), 2);
    assert_eq!(written[1].get("return_run_details"), None);
}

#[test]
fn the_nonce_tells_the_run_from_a_rivals() {
    let mut scene = Scene::with(START_RUN, accepted());
    let rival = || run_titled(8, "Bench 12345678");
    let both = runs(&[rival(), run_titled(9, NONCE)]);
    scene
        .github()
        .script(RUNS, [runs(&[]), runs(&[rival()]), both]);

    let started = scene.start();
    assert_eq!(started.run, Some(9));
    assert_eq!(started.doubt, None);
    assert_eq!(scene.github().sleeps(), [0.5, 1.5]);
}

#[test]
fn an_input_that_is_named_like_a_nonce_gets_one() {
    let workflow = workflow_with("models, devices, Distinct-ID");
    let mut scene = Scene::with(WORKFLOW_FILE, file(&workflow));

    scene.start();
    assert_eq!(scene.sent_inputs()["Distinct-ID"], NONCE);
}

#[test]
fn without_a_nonce_the_one_new_run_is_a_guess() {
    let started = without_nonce(accepted(), &[&[2, 1]]).start();

    assert_eq!(started.run, Some(2));
    assert!(started.doubt.unwrap().starts_with("This match is a guess"));
}

#[test]
fn a_rival_that_shows_up_one_look_later_spoils_the_guess() {
    let started = without_nonce(accepted(), &[&[2, 1], &[3, 2, 1]]).start();

    assert_eq!(started.run, None);
    assert!(started.doubt.unwrap().contains("/runs/3 (by kim)"));
}

#[test]
fn without_an_earlier_list_the_time_tells_which_run_is_new() {
    let mut scene = without_nonce(accepted(), &[]);
    let later = runs(&[
        json!({ "id": 2, "created_at": "2026-01-01T23:59:45Z" }),
        json!({ "id": 1, "created_at": "2026-01-01T23:59:00Z" }),
    ]);
    scene
        .github()
        .script(RUNS, [runs(&[]), refusal(403, "No"), later]);

    assert_eq!(scene.start().run, Some(2));
}

#[test]
fn a_run_that_is_not_listed_in_fifteen_seconds_still_counts_as_started() {
    let mut scene = Scene::with(START_RUN, accepted());
    let started = scene.start();

    assert_eq!(started.run, None);
    assert_eq!(started.link, format!("{REPO_SITE}/actions/workflows/w.yml"));
    assert!(started.doubt.unwrap().ends_with("Don't send it again"));
    assert_eq!(scene.github().sleeps().iter().sum::<f64>(), 15.0);
}

#[test]
fn after_a_lost_reply_the_nonce_shows_that_the_run_started() {
    for answer in [lost(), reply(502, "")] {
        let mut scene = Scene::with(START_RUN, answer);
        let listed = runs(&[run_titled(9, NONCE)]);
        scene.github().script(RUNS, [runs(&[]), listed]);

        let started = scene.start();
        assert_eq!(started.run, Some(9));
        assert!(started.doubt.unwrap().ends_with("but the run did start"));
        assert_eq!(scene.github().written().len(), 1);
    }
}

#[test]
fn after_a_lost_reply_one_new_run_is_a_guess() {
    let started = without_nonce(lost(), &[&[2, 1]]).start();

    assert_eq!(started.run, Some(2));
    assert!(started.doubt.unwrap().contains("A new run has appeared"));
}

#[test]
fn after_a_lost_reply_no_run_or_several_is_a_failure_and_nothing_is_sent_again() {
    for (later, words) in [
        (vec![1], "No run of it has appeared"),
        (vec![3, 2, 1], "It may be one of"),
    ] {
        let mut scene = without_nonce(lost(), &[&later]);

        assert_says(scene.failure(), words);
        assert_eq!(scene.github().written().len(), 1);
    }
}

#[test]
fn a_success_that_is_not_githubs_starts_nothing_unless_the_run_shows_up() {
    for foreign in foreign_successes() {
        let mut scene = Scene::with(START_RUN, foreign.clone());
        assert_says(scene.failure(), "not what GitHub sends");
        assert_eq!(scene.github().written().len(), 1);

        let mut scene = Scene::with(START_RUN, foreign);
        let listed = runs(&[run_titled(9, NONCE)]);
        scene.github().script(RUNS, [runs(&[]), listed]);
        assert_eq!(scene.start().run, Some(9));
    }
}
