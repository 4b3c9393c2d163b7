//! `benchmatrix prepare`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::exit::Exit;
use super::{files, output};
use crate::catalog::{Args as Members, Catalog};
use crate::error::{Error, Result};
use crate::plan::CellRef;
use crate::plan::spec;
use crate::render;
use crate::text::plain;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  benchmatrix prepare --cell \"$CELL\" --template android-spec.yml.j2 --output-dir cell"
)]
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

pub fn run(args: &Args, catalog: &Catalog) -> Result<Exit> {
    let cell = files::cell(catalog, &args.cell)?;
    let variables = spec::variables(catalog, &cell, &args.set)?;
    let mut written = vec![(
        "config_file",
        config_path(catalog, &cell, &args.output_dir)?,
        render::json(&cell.row, false) + "\n",
    )];
    if let Some(template) = &args.template {
        let spec = spec::render(
            &template.to_string_lossy(),
            &files::text(template)?,
            &variables,
        )?;
        let is_jinja = template.extension().is_some_and(|extension| {
            ["j2", "jinja", "jinja2"]
                .iter()
                .any(|own| extension == *own)
        });
        let path = args.output_dir.join(
            if is_jinja {
                template.file_stem()
            } else {
                template.file_name()
            }
            .unwrap_or_default(),
        );
        if path.exists() && files::text(&path)? != spec {
            return Err(Error::new(
                format!(
                    "{} is there already, and is not this cell's spec",
                    path.display()
                ),
                "Give each cell its own --output-dir.",
            ));
        }
        written.push(("test_spec", path, spec));
    }
    let mut outputs: Vec<_> = ["cell_id", "benchmark_config_id", "model_path"]
        .map(|key| (key, variables.get(key).map(plain).unwrap_or_default()))
        .into();
    outputs.extend(
        written
            .iter()
            .map(|(key, path, _)| (*key, path.to_string_lossy().into_owned())),
    );
    if let Some((key, _)) = outputs
        .iter()
        .find(|(_, value)| value.contains(char::is_control))
    {
        return Err(Error::new(
            format!("The cell's {key} holds a line break or control character"),
            "Correct the cell.",
        ));
    }
    written
        .iter()
        .try_for_each(|(_, path, text)| files::write(path, text))?;
    if super::environment::env("GITHUB_OUTPUT").is_some() {
        output::set_outputs(&outputs)?;
    }
    output::json(
        &outputs
            .into_iter()
            .map(|(key, value)| (key.into(), value.into()))
            .collect::<Members>(),
    )
}

/// A config id names no device, and two models can have one id. Neither may cost the file that is there.
fn config_path(catalog: &Catalog, cell: &CellRef, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(format!("{}.json", cell.config_id()));
    if !path.exists() {
        return Ok(path);
    }
    let text = files::text(&path)?;
    match CellRef::parse(catalog, &text) {
        Ok(other) if other.row == cell.row => Ok(path),
        Ok(other) if other.model == cell.model && other.config.name == cell.config.name => {
            let own = crate::text::stable_hash(&[&Value::from(cell.row.clone()).to_string()]) >> 32;
            let beside = folder.join(format!("{}.{own:08x}.json", cell.config_id()));
            output::warn(&format!(
                "{} is another cell's of this model and config, so this one's is {}",
                path.display(),
                beside.display()
            ));
            Ok(beside)
        }
        _ => Err(Error::new(
            format!(
                "{} is there already, and is another model's or config's",
                path.display()
            ),
            "Give each cell its own --output-dir.",
        )),
    }
}
