//! `benchmatrix prepare`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::environment::env;
use super::exit::Exit;
use super::{files, output};
use crate::catalog::{self, Catalog};
use crate::error::{Error, Result};
use crate::plan::{CellRef, spec};
use crate::render;
use crate::text::{plain, stable_hash};

/// The template's variables that are also the step's outputs.
const OUTPUT_VARIABLES: [&str; 3] = ["cell_id", "benchmark_config_id", "model_path"];
/// The extensions that a template's name loses to become its spec's.
const JINJA_EXTENSIONS: [&str; 3] = ["j2", "jinja", "jinja2"];

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  benchmatrix prepare --cell \"$CELL\" --template android-spec.yml.j2 --output-dir cell")]
pub struct Args {
    /// A row of the matrix, or one of a plan's cells
    #[arg(long, value_name = "JSON_OR_FILE")]
    cell: String,
    /// A Jinja template. The spec gets its name, less the last extension if that is .j2 or .jinja
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// A variable for the template; it outranks the cell's own, such as model_path
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    #[arg(long, value_name = "DIR")]
    output_dir: PathBuf,
}

/// A file that is ready to be written.
struct PreparedFile {
    /// The name of the output that gives its path.
    output: &'static str,
    path: PathBuf,
    text: String,
}

/// Everything is checked before anything is written, so that a refusal leaves no file behind.
pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let cell = files::cell(catalog, &args.cell)?;
    let variables = spec::variables(catalog, &cell, &args.set)?;

    let mut prepared = vec![config_file(catalog, &cell, &args.output_dir)?];
    if let Some(template) = &args.template {
        prepared.push(test_spec(template, &variables, &args.output_dir)?);
    }
    let outputs = outputs(&variables, &prepared)?;

    for file in &prepared {
        files::write(&file.path, &file.text)?;
    }
    if env("GITHUB_OUTPUT").is_some() {
        output::set_outputs(&outputs)?;
    }
    output::json(&IndexMap::<_, _>::from_iter(outputs))
}

fn config_file(catalog: &Catalog, cell: &CellRef, folder: &Path) -> Result<PreparedFile> {
    Ok(PreparedFile {
        output: "config_file",
        path: config_path(catalog, cell, folder)?,
        text: render::compact_json(&cell.row) + "\n",
    })
}

/// The file is named after the config id. That names no device, and two models can share one, so
/// another cell's file may be there already. It is never overwritten.
fn config_path(catalog: &Catalog, cell: &CellRef, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(format!("{}.json", cell.config_id()));
    if !path.exists() {
        return Ok(path);
    }

    match CellRef::parse(catalog, &files::text(&path)?) {
        Ok(other) if other.row == cell.row => Ok(path),
        Ok(other) if other.model == cell.model && other.config.name == cell.config.name => {
            let beside = folder.join(name_with_hash(cell));
            output::warn(&format!(
                "{} is another cell's of this model and config, so this one's is {}",
                path.display(),
                beside.display()
            ));
            Ok(beside)
        }
        _ => Err(already_there(&path, "another model's or config's")),
    }
}

/// A name for the config file that is this row's alone.
fn name_with_hash(cell: &CellRef) -> String {
    let row = Value::from(cell.row.clone()).to_string();
    let hash = stable_hash(&[&row]) >> 32;

    format!("{}.{hash:08x}.json", cell.config_id())
}

fn test_spec(template: &Path, variables: &catalog::Args, folder: &Path) -> Result<PreparedFile> {
    let source = files::text(template)?;
    let text = spec::render(&template.to_string_lossy(), &source, variables)?;

    let path = folder.join(spec_name(template).unwrap_or_default());
    if path.exists() && files::text(&path)? != text {
        return Err(already_there(&path, "not this cell's spec"));
    }

    Ok(PreparedFile {
        output: "test_spec",
        path,
        text,
    })
}

fn spec_name(template: &Path) -> Option<&OsStr> {
    match template.extension().and_then(OsStr::to_str) {
        Some(extension) if JINJA_EXTENSIONS.contains(&extension) => template.file_stem(),
        _ => template.file_name(),
    }
}

fn already_there(path: &Path, what: &str) -> Error {
    Error::new(
        format!("{} is there already, and is {what}", path.display()),
        "Give each cell its own --output-dir.",
    )
}

/// The names and values of the step's outputs.
fn outputs(
    variables: &catalog::Args,
    prepared: &[PreparedFile],
) -> Result<Vec<(&'static str, String)>> {
    let mut outputs = Vec::new();
    for name in OUTPUT_VARIABLES {
        outputs.push((name, variables.get(name).map(plain).unwrap_or_default()));
    }
    for file in prepared {
        outputs.push((file.output, file.path.to_string_lossy().into_owned()));
    }

    // After a line break, the runner would read the rest of a value as another output.
    for (name, value) in &outputs {
        if value.contains(char::is_control) {
            let cause = format!("The cell's {name} holds a line break or control character");
            return Err(Error::new(cause, "Correct the cell."));
        }
    }
    Ok(outputs)
}
