//! The files of a site: the page, a store's results, and what tells the page to open on them.

use std::borrow::Cow;

use super::key;
use crate::catalog::{self, DEFAULT_CATALOG};
use crate::error::{Error, Result};
use crate::github::Repo;
use crate::render::html::attribute;

const INDEX: &str = "index.html";
const BUNDLE: &str = "results.json";
/// The page takes its defaults from the element that has this attribute.
const MOUNT: &str = "data-benchmatrix-page";

/// Each file's name and content.
pub type PageFiles = &'static [(&'static str, &'static [u8])];

pub struct Site {
    pub bundle: String,
    pub catalog: SiteCatalog,
    pub repo: Option<Repo>,
    pub api_url: Option<String>,
}

pub enum SiteCatalog {
    /// The page has the bundled catalogs too, so a name is enough.
    Bundled(String),
    /// The text of the user's own.
    Own(String),
}

#[derive(Debug, PartialEq)]
pub struct SiteFile {
    pub name: &'static str,
    pub content: Cow<'static, [u8]>,
}

impl SiteFile {
    fn of_text(name: &'static str, text: String) -> Self {
        Self {
            name,
            content: text.into_bytes().into(),
        }
    }
}

impl Site {
    /// The index comes last, so that it is never there without what it loads.
    pub fn with_page(self, page: PageFiles) -> Result<Vec<SiteFile>> {
        let mut files = Vec::new();
        let mut index = Cow::default();
        for &(name, content) in page {
            match name {
                INDEX => index = String::from_utf8_lossy(content),
                _ => files.push(SiteFile {
                    name,
                    content: content.into(),
                }),
            }
        }

        let index = with_defaults(&index, &self.defaults())?;
        files.extend(self.with_index(index));
        Ok(files)
    }

    /// The results and the catalog, beside an index that needs no other file.
    pub fn with_index(self, index: String) -> Vec<SiteFile> {
        let mut files = vec![SiteFile::of_text(BUNDLE, self.bundle)];
        if let SiteCatalog::Own(toml) = self.catalog {
            files.push(SiteFile::of_text(catalog::FILE_NAME, toml));
        }

        files.push(SiteFile::of_text(INDEX, index));
        files
    }

    fn defaults(&self) -> String {
        let catalog = match &self.catalog {
            // Links would carry its name, and so outrank a catalog that the site gets later.
            SiteCatalog::Bundled(name) if name == DEFAULT_CATALOG => None,
            SiteCatalog::Bundled(name) => Some(name.as_str()),
            SiteCatalog::Own(_) => Some(catalog::FILE_NAME),
        };

        let mut attributes = vec![attribute(key::VIEW, "results"), attribute(key::SRC, BUNDLE)];
        attributes.extend(catalog.map(|name| attribute(key::CATALOG, name)));
        if let Some(repo) = &self.repo {
            attributes.push(attribute(key::REPO, &repo.to_string()));
        }
        attributes.extend(self.api_url.iter().map(|url| attribute("api-url", url)));
        attributes.concat()
    }
}

fn with_defaults(index: &str, attributes: &str) -> Result<String> {
    let mount = format!(" {MOUNT}");
    if !index.contains(&mount) {
        return Err(Error::new(
            format!("The page in this binary has no element with {MOUNT}"),
            "Run scripts/build, and then build the binary again.",
        ));
    }

    // They go before it, since the build may have given it an empty value.
    Ok(index.replacen(&mount, &format!("{attributes}{mount}"), 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: PageFiles = &[
        ("index.html", br#"<div data-benchmatrix-page="">"#),
        ("page.wasm", b"\0asm"),
    ];

    fn site(catalog: SiteCatalog) -> Site {
        Site {
            bundle: "{}".into(),
            catalog,
            repo: None,
            api_url: None,
        }
    }

    fn names_and_index(site: Site) -> (Vec<&'static str>, String) {
        let files = site.with_page(PAGE).unwrap();
        let index = String::from_utf8(files.last().unwrap().content.to_vec()).unwrap();
        (files.iter().map(|file| file.name).collect(), index)
    }

    #[test]
    fn the_index_opens_on_the_results_with_the_users_catalog() {
        let (names, index) = names_and_index(Site {
            repo: Repo::parse("acme/models").ok(),
            api_url: Some(r#"https://git.test/"><b"#.into()),
            ..site(SiteCatalog::Own("version = 1".into()))
        });

        assert_eq!(names, ["page.wasm", BUNDLE, "benchmatrix.toml", INDEX]);
        assert_eq!(
            index,
            concat!(
                r#"<div view="results" src="results.json" catalog="benchmatrix.toml""#,
                r#" repo="acme/models" api-url="https://git.test/&quot;&gt;&lt;b""#,
                r#" data-benchmatrix-page="">"#
            )
        );
    }

    #[test]
    fn a_bundled_catalog_is_named_and_not_copied() {
        let (names, index) = names_and_index(site(SiteCatalog::Bundled("executorch-cuda".into())));

        assert_eq!(names, ["page.wasm", BUNDLE, INDEX]);
        assert!(index.contains(r#" catalog="executorch-cuda" data-"#));
    }

    #[test]
    fn the_real_index_has_one_place_for_the_defaults() {
        let index = include_str!("../../index.html");
        assert_eq!(index.matches(MOUNT).count(), 1);

        assert!(with_defaults(index, " a").unwrap().contains("<div a data-"));
        assert!(with_defaults("<div>", " a").is_err());
    }
}
