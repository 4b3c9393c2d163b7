//! Tables as CSV.

use super::escape::log_safe_field;
use super::table::Table;
use crate::text::finite;

/// What makes a spreadsheet run a field as a formula, after OWASP's page on CSV injection.
const FORMULA_STARTS: [char; 7] = ['=', '+', '-', '@', '\t', '\r', '\n'];

impl Table {
    /// Every column and every field in full.
    pub fn csv(&self) -> String {
        // Writing to memory can't fail, and the writer takes rows of any length.
        let bytes = self.write_csv().unwrap_or_default();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn write_csv(&self) -> csv::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new()
            .flexible(true)
            .from_writer(Vec::new());

        writer.write_record(&self.head)?;
        for row in &self.rows {
            writer.write_record(
                row.iter()
                    .map(|field| without_formula(&log_safe_field(field))),
            )?;
        }

        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    }
}

/// A field that a spreadsheet shows as text, where it would otherwise run it. Numbers stay numbers.
fn without_formula(field: &str) -> String {
    let looks_like_formula = field.trim_start_matches(' ').starts_with(FORMULA_STARTS);
    let is_number = field.trim() == field && finite(field).is_some();

    if looks_like_formula && !is_number {
        format!("'{field}")
    } else {
        field.into()
    }
}

#[test]
fn a_csv_field_is_quoted_only_where_it_must_be() {
    let cases = [
        ("a b", "a b"),
        ("a,b", "\"a,b\""),
        ("5\" x", "\"5\"\" x\""),
        ("a\nb", "\"a\nb\""),
        ("a\rb", "\"a\rb\""),
        ("=A1,B1", "\"'=A1,B1\""),
        ("-1.5e3", "-1.5e3"),
        ("\t1", "'\t1"),
        ("ns::sort", "ns::sort"),
        ("::error::a ##[b]", ": :error::a ## [b]"),
        ("a\r\t::error::\u{1b}", "\"a\r\t: :error:: \""),
    ];

    for (field, written) in cases {
        let table = Table::new("", ["name"], [[field.into()]]);
        assert_eq!(table.csv(), format!("name\n{written}\n"));
    }
}
