//! The JSON Schema of a catalog file. Editors use it, and so does `conform.rs`.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use super::format::CatalogFile;

/// The schema that the structs in `format/` derive.
///
/// It has no references, and each part of it states its `type` or its `enum` directly.
pub fn json_schema() -> &'static Value {
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
        // The code that derives it is several times its size. A test keeps this copy current.
        if cfg!(target_arch = "wasm32") {
            let derived = include_str!("../../docs/catalog.schema.json");
            return serde_json::from_str(derived).unwrap_or_default();
        }
        schema_of::<CatalogFile>()
    });
    &SCHEMA
}

pub fn schema_of<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(RecursiveTransform(simplify))
        .into_generator();

    // Serializing, unlike `to_value`, puts `$schema`, `title` and `description` first.
    json!(generator.into_root_schema_for::<T>())
}

fn simplify(schema: &mut Schema) {
    drop_null(schema);
    list_words(schema);

    // A struct takes no other keys. Serde is not told so, since a stored plan holds some of these
    // structs, and a later release may have added to them.
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".into(), false.into());
    }

    // These describe the Rust type: `""` for a name that has a real default, or `int64`.
    schema.remove("default");
    schema.remove("format");
}

/// An `Option` derives "this or null", and TOML has no null.
fn drop_null(schema: &mut Schema) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };

    if let Some(Value::Array(choices)) = keywords.get("anyOf")
        && let [Value::Object(some), none] = choices.as_slice()
        && none["type"] == "null"
    {
        for (keyword, value) in some.clone() {
            keywords.entry(keyword).or_insert(value);
        }
        keywords.shift_remove("anyOf");
    }

    if let Some(Value::Array(words)) = keywords.get_mut("enum") {
        words.retain(|word| !word.is_null());
    }

    if let Some(Value::Array(types)) = keywords.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            keywords["type"] = only.clone();
        }
    }
}

/// An enum whose variants have doc comments derives a `oneOf`. This makes it a plain `enum`.
fn list_words(schema: &mut Schema) {
    let Some(Value::Array(variants)) = schema.remove("oneOf") else {
        return;
    };

    let mut words = Vec::new();
    for variant in &variants {
        match variant["enum"].as_array() {
            Some(undocumented) => words.extend_from_slice(undocumented),
            None => words.extend(variant.get("const").cloned()),
        }
    }

    schema.insert("type".into(), "string".into());
    schema.insert("enum".into(), words.into());
}
