//! Files that aren't read, limits, and repeated keys.

use std::io::Cursor;

use super::messy_files::{dataset, results, v3};
use super::zip;
use crate::Error;
use crate::readers::{FileErrors, Unread, read};

fn cause(file: &[u8]) -> String {
    Error::from(read(file).unwrap_err()).cause
}

#[test]
fn only_an_xctest_log_is_said_to_lack_measurements() {
    assert!(cause(b"Test Case 'S.t' passed\n").contains("XCTest"));

    for text in ["city,people\nf,1\n", "[INFO] {\"a\":1}\n", "a list: [\n"] {
        let Err(Unread::Foreign(error)) = read(text.as_bytes()) else {
            panic!("{text}");
        };
        assert_eq!(error.cause, "the file is of no known format");
        assert!(error.to_string().contains("llama-bench, Jetpack"));
    }
}

#[test]
fn a_file_in_a_form_that_is_not_read_is_named_with_its_cause() {
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}{}", v3(1));
        let (halves, wholes) = (text.encode_utf16(), text.chars().map(u32::from));

        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let file: Vec<_> = halves.clone().flat_map(order).collect();
            assert!(cause(&file).contains("UTF-16"));
        }
        for order in [u32::to_le_bytes, u32::to_be_bytes] {
            let file: Vec<_> = wholes.clone().flat_map(order).collect();
            assert!(cause(&file).contains("UTF-32"));
        }
    }

    assert!(cause(b"\x1f\x8b\x08\0").contains("gzip"));
    assert!(cause(b"\x28\xb5\x2f\xfd").contains("zstd"));
    assert!(cause(&[&[0; 257][..], b"ustar\0"].concat()).contains("tar archive"));
    assert!(cause(b"version https://git-lfs.github.com/spec/v1\n").contains("Git LFS"));
}

#[test]
fn a_zip_names_the_files_that_it_does_not_open() {
    let names = [
        "b.JSON.GZ",
        "c.tgz",
        "d.ZIP",
        "e.png",
        ".git/HEAD",
        "x/.DS_Store",
    ];
    let mut errors = FileErrors::default();
    let archive = Cursor::new(zip(&names.map(|name| (name, ""))));
    errors.visit("z", archive, &mut |path, _| panic!("opened {path}"));

    let causes: Vec<_> = errors.skipped.iter().map(|error| &error.cause).collect();
    let expected = [
        "z/b.JSON.GZ: it is compressed with gzip, which isn't read",
        "z/c.tgz: it is compressed with gzip, which isn't read",
        "z/d.ZIP: it is a zip inside a zip, which isn't read",
    ];
    assert_eq!(causes, expected);
    assert_eq!(
        errors.asides(),
        ["Passed over 1 file with other endings: z/e.png"]
    );
}

#[test]
fn only_objects_that_are_often_large_may_be_over_16_mib() {
    let padding = "x".repeat(17 << 20);
    let rest = format!(r#""runs":[],"details":[],"failures":[],"padding":"{padding}"}}]"#);

    assert!(dataset(&format!(r#"[{{ "benchmatrix_bundle":1,{rest}"#)).is_ok());
    let history = include_str!("../examples/data.js").replace("A subject", &padding);
    assert!(dataset(&history).is_ok());
    let error = Error::from(dataset(&format!("[{{{rest}")).unwrap_err());
    assert!(error.cause.contains("limit of 16 MiB"));
}

#[test]
fn the_last_of_a_repeated_key_counts_on_both_roads() {
    let record = r#"{"workflow_id":1,"job_id":2,"benchmark":{"extra_info":{"side":"base"}},
        "model":{"name":"m"},"runners":[{"name":"r"}],
        "metric":{"name":"x","extra_info":{"unit":"ms"},"benchmark_values":[1]}}"#;
    let repeats = [
        (r#""workflow_id":1"#, r#""workflow_id":9"#),
        (r#""job_id":2"#, r#""job_id":"bad""#),
        (r#""side":"base""#, r#""side":"head""#),
        (r#""model":{"name":"m"}"#, r#""model":{"backend":"c"}"#),
        (r#""name":"m""#, r#""n\u0061me":"other""#),
        (r#""name":"r""#, r#""name":"other""#),
        (r#""name":"x""#, r#""name":"other""#),
        (r#""unit":"ms""#, r#""unit":"s""#),
        (r#""benchmark_values":[1]"#, r#""benchmark_values":[9]"#),
    ];

    for (last, earlier) in repeats {
        let repeated = record.replace(last, &format!("{earlier},{last}"));
        assert_eq!(results(&repeated), results(record));

        for position in 0..4 {
            let mut file = [record; 4];
            file[position..].fill(&repeated);
            assert_eq!(dataset(&file.join("\n")), dataset(record), "{repeated}");
        }
    }
}
