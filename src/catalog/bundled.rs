//! The catalogs that are compiled in.

use toml::de::DeTable;

use super::assembled::Catalog;
use super::finding::Findings;
use crate::error::{Error, Result};
use crate::text;

/// The bundled catalog that applies when no other is named or found.
pub const DEFAULT_CATALOG: &str = "executorch";

/// Each bundled catalog's name and text.
pub const BUNDLED: [(&str, &str); 2] = [
    (
        DEFAULT_CATALOG,
        include_str!("../../catalogs/executorch.toml"),
    ),
    (
        "executorch-cuda",
        include_str!("../../catalogs/executorch-cuda.toml"),
    ),
];

pub fn bundled_names() -> impl Iterator<Item = &'static str> {
    BUNDLED.into_iter().map(|(name, _)| name)
}

pub fn bundled_text(typed: &str) -> Option<&'static str> {
    BUNDLED
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(typed))
        .map(|(_, toml)| toml)
}

impl Catalog {
    /// One of the catalogs that are compiled in: `executorch` or `executorch-cuda`.
    ///
    /// # Errors
    /// There is none of that name.
    pub fn bundled(name: &str) -> Result<Self> {
        bundled_text(name).and_then(read_trusted).ok_or_else(|| {
            Error::new(
                format!("There is no bundled catalog '{name}'"),
                text::suggest(name, bundled_names()),
            )
        })
    }

    /// Whether this says just what a bundled catalog says. A copy that was edited is the user's.
    pub(crate) fn is_bundled(&self) -> bool {
        Self::bundled(&self.name).is_ok_and(|bundled| bundled == *self)
    }
}

/// The tests check the bundled catalogs, so a start of the program builds no schema and runs no
/// checks.
fn read_trusted(toml: &str) -> Option<Catalog> {
    // On a page, a second reader takes longer to download than the checks take to run.
    if cfg!(target_arch = "wasm32") {
        return Catalog::parse(toml).ok();
    }

    let file = toml::from_str(toml).ok()?;
    let mut ignored = Findings::new(DeTable::new());

    Some(Catalog::assemble(file, &mut ignored))
}

#[test]
fn an_edited_copy_is_not_bundled_although_it_keeps_the_name_and_notice() {
    for (name, toml) in BUNDLED {
        let edited = toml.replace(r#"repo = "pytorch/executorch""#, r#"repo = "acme/own""#);

        assert!(Catalog::bundled(name).unwrap().is_bundled());
        assert!(!Catalog::parse(&edited).unwrap().is_bundled());
    }
}
