//! The functions that `benchmatrix.js` calls: text in, plain data out.

use std::io::Cursor;

use wasm_bindgen::prelude::*;

use super::host::to_js;
use crate::api::{self, Results};
use crate::catalog::Catalog;
use crate::dashboard::catalog_source::catalog_of_argument;
use crate::plan::Request;

/// `request` is a list of `[key, value]`.
#[wasm_bindgen]
pub fn plan(request: JsValue, catalog: &str) -> Result<JsValue, JsError> {
    let request = read_request(request)?;
    let catalog = catalog_of_argument(catalog)?;

    Ok(to_js(&api::plan(&catalog, &request)?))
}

/// Each of the three is a list of `[file name, text]`. The base may be `undefined`.
#[wasm_bindgen]
pub fn compare(
    base: JsValue,
    head: JsValue,
    history: JsValue,
    catalog: &str,
) -> Result<JsValue, JsError> {
    let catalog = catalog_of_argument(catalog)?;
    let base = if base.is_undefined() {
        None
    } else {
        Some(read_results(base, &catalog)?)
    };
    let head = read_results(head, &catalog)?;
    let history = read_results(history, &catalog)?;

    Ok(to_js(&api::compare(&catalog, base, head, history)))
}

#[wasm_bindgen]
pub fn history(files: JsValue, catalog: &str) -> Result<JsValue, JsError> {
    let catalog = catalog_of_argument(catalog)?;
    let results = read_results(files, &catalog)?;

    Ok(to_js(&api::history(&catalog, results)))
}

#[wasm_bindgen]
pub fn styles() -> String {
    [
        include_str!("style/base.css"),
        include_str!("style/layout.css"),
        include_str!("style/text.css"),
        include_str!("style/controls.css"),
        include_str!("style/tables.css"),
        include_str!("style/charts.css"),
        include_str!("style/narrow.css"),
    ]
    .concat()
}

fn read_request(list: JsValue) -> Result<Request, JsError> {
    let mut request = Request::default();
    for (key, value) in pairs(list)? {
        request.add(&key, &value)?;
    }
    Ok(request)
}

fn read_results(files: JsValue, catalog: &Catalog) -> Result<Results, JsError> {
    let mut results = Results::for_catalog(catalog);
    for (name, text) in pairs(files)? {
        results.read(&name, Cursor::new(text.as_bytes()))?;
    }
    Ok(results)
}

fn pairs(list: JsValue) -> Result<Vec<(String, String)>, JsError> {
    Ok(serde_wasm_bindgen::from_value(list)?)
}
