//! Arguments that several commands share.

use std::path::Path;
use std::process::{Command, Stdio};

use super::files;
use super::http::Http;
use crate::catalog::{self, BUNDLED, Catalog};
use crate::error::{Error, Result};
use crate::github::{Client, DEFAULT_API, Repo, Run, RunRef, Token, site_of};
use crate::plan::Request;
use crate::remedy::Remedy;
use crate::text;

/// A variable that is set to something.
pub fn env(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

/// What a program prints, if it is there and succeeds.
fn ask(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(args)
        .stdin(Stdio::null())
        .stderr(Stdio::null())
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn tolerance(typed: &str) -> Result<f64, &'static str> {
    text::share(typed).ok_or("write a share between 0 and 1, like 5% or 0.05")
}

#[derive(clap::Args)]
pub struct CatalogArg {
    /// A bundled catalog (executorch, executorch-cuda) or a file [default: benchmatrix.toml here, else executorch]
    #[arg(long, global = true, value_name = "NAME_OR_PATH")]
    catalog: Option<String>,
}

impl CatalogArg {
    pub fn named(&self) -> Option<&str> {
        self.catalog
            .as_deref()
            .filter(|name| !name.trim().is_empty())
    }

    /// The catalog's name and text.
    pub fn source(&self) -> Result<(String, String)> {
        match self.named() {
            Some(name) => Self::find(name),
            None if Path::new(catalog::FILE_NAME).exists() => Self::find(catalog::FILE_NAME),
            None => Self::find(BUNDLED[0].0),
        }
    }

    pub fn find(name: &str) -> Result<(String, String)> {
        match catalog::bundled_text(name) {
            Some(toml) => Ok((name.into(), toml.into())),
            None if Path::new(name).exists() => Ok((name.into(), files::text(Path::new(name))?)),
            None => Err(Error::new(
                format!("'{name}' is neither a file nor a bundled catalog"),
                text::suggest(name, BUNDLED.map(|b| b.0)),
            )),
        }
    }

    pub fn load(&self) -> Result<Catalog> {
        let (name, toml) = self.source()?;
        Catalog::bundled(&name)
            .or_else(|_| Catalog::parse(&toml).map_err(|error| error.about(name)))
    }
}

#[derive(clap::Args)]
#[command(
    next_help_heading = "Request (lists take commas, semicolons, spaces or lines, in any letter case)"
)]
pub struct RequestArgs {
    /// Names, globs, hub ids or Hugging Face links
    #[arg(long, value_name = "LIST")]
    models: Vec<String>,
    /// Each as NAME or NAME+VARIANT [default: each platform's own]
    #[arg(long, value_name = "LIST")]
    devices: Vec<String>,
    /// Only these configs, in this order
    #[arg(
        long,
        visible_alias = "benchmark-configs",
        alias = "benchmark_configs",
        value_name = "LIST"
    )]
    configs: Vec<String>,
    /// Platforms [default: those of the devices]
    #[arg(long, visible_alias = "platform", value_name = "LIST")]
    os: Vec<String>,
    /// The same as --os android
    #[arg(long)]
    android: bool,
    /// The same as --os ios
    #[arg(long)]
    ios: bool,
    /// Named requests from the catalog
    #[arg(long, value_name = "LIST")]
    suite: Vec<String>,
    /// Only configs with these delegates
    #[arg(long, value_name = "LIST")]
    delegates: Vec<String>,
    /// Leave out what fits these globs
    #[arg(long, value_name = "MODEL:CONFIG:DEVICE")]
    exclude: Vec<String>,
    /// Leave out a named config that a model can't run, in place of refusing
    #[arg(long)]
    skip_unsupported: bool,
    /// Also plan what is disabled or not ready
    #[arg(long)]
    include_disabled: bool,
    /// Refuse an unknown model, in place of warning
    #[arg(long)]
    strict: bool,
    /// Set one of the catalog's params
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The three switches above and KEY=VALUE words in one string, as a workflow input carries them
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    options: Vec<String>,
    /// Make it an A/B run against this branch, tag or commit
    #[arg(long, value_name = "BASE")]
    against: Option<String>,
    /// Runs a side in an A/B run [default: 5]
    #[arg(long, value_name = "N")]
    repeat: Option<String>,
}

impl RequestArgs {
    pub fn request(&self) -> Result<Request> {
        let Self {
            skip_unsupported,
            include_disabled,
            strict,
            ..
        } = *self;
        let mut request = Request {
            skip_unsupported,
            include_disabled,
            strict,
            ..Request::default()
        };
        let switched: Vec<String> = [("android", self.android), ("ios", self.ios)]
            .iter()
            .filter(|s| s.1)
            .map(|s| s.0.into())
            .collect();
        let values: [(&str, &[String]); 12] = [
            ("models", &self.models),
            ("devices", &self.devices),
            ("configs", &self.configs),
            ("os", &self.os),
            ("os", &switched),
            ("suite", &self.suite),
            ("delegates", &self.delegates),
            ("exclude", &self.exclude),
            ("set", &self.set),
            ("options", &self.options),
            ("against", self.against.as_slice()),
            ("repeat", self.repeat.as_slice()),
        ];
        for (key, value) in values
            .iter()
            .flat_map(|(key, values)| values.iter().map(move |value| (key, value)))
        {
            request.add(key, value)?;
        }
        Ok(request)
    }
}

#[derive(clap::Args)]
pub struct RepoArg {
    /// The repository [default: your catalog's, GITHUB_REPOSITORY, a bundled catalog's, then the git remote `origin`]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
}

impl RepoArg {
    pub fn named(&self) -> Option<String> {
        self.repo.clone()
    }

    /// A bundled catalog's repository is someone else's, so in a workflow the workflow's own comes first.
    pub fn repo(&self, catalog: &Catalog) -> Result<Repo> {
        let (stated, running) = (
            Some(catalog.repo.clone()).filter(|repo| !repo.is_empty()),
            env("GITHUB_REPOSITORY"),
        );
        let is_bundled =
            catalog::bundled_text(&catalog.name).is_some() && !catalog.notice.is_empty();
        let usual = if is_bundled {
            running.or(stated)
        } else {
            stated.or(running)
        };
        let found = self
            .named()
            .or(usual)
            .or_else(|| ask("git", &["remote", "get-url", "origin"]));
        Repo::parse(
            &found.ok_or_else(|| Error::new("No repository is named", Remedy::NameRepository))?,
        )
    }

    /// A pasted link's repository outranks every other.
    pub fn open(&self, run: &str, catalog: &Catalog) -> Result<(Client<Http>, u64)> {
        let RunRef { repo, id } = RunRef::parse(run)?;
        Ok((connect(repo.map_or_else(|| self.repo(catalog), Ok)?)?, id))
    }

    /// The run, and the catalog that knows its workflow unless one is named.
    pub async fn read(
        &self,
        run: &str,
        catalog: &CatalogArg,
    ) -> Result<(Client<Http>, Run, Catalog)> {
        let at_hand = catalog.load()?;
        let (client, id) = self.open(run, &at_hand)?;
        let run = client.run(id).await?;
        let catalog = if catalog.named().is_some() {
            at_hand
        } else {
            crate::github::catalog_of_run(&client, &run, &at_hand)
                .await
                .unwrap_or(at_hand)
        };
        Ok((client, run, catalog))
    }
}

pub fn connect(repo: Repo) -> Result<Client<Http>> {
    let api = env("GITHUB_API_URL").unwrap_or_else(|| DEFAULT_API.into());
    // `gh` holds a token for each host, and only this host's may be sent here.
    let site = site_of(&api);
    let from_gh = || {
        ask(
            "gh",
            &["auth", "token", "--hostname", site.split_once("://")?.1],
        )
    };
    let token = env("GITHUB_TOKEN")
        .or_else(|| env("GH_TOKEN"))
        .or_else(from_gh);
    Client::new(
        Http::new(),
        &api,
        repo,
        Token::new(&token.unwrap_or_default())?,
    )
}
