//! The page and the widget: Leptos views over the library's values, and the functions that JavaScript calls.

mod app;
mod browser;
mod catalog_picker;
mod exports;
mod grid;
mod parts;
mod request;
mod results;
mod run;
mod state;
