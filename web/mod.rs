//! The page and the widget: Leptos components over the values of `dashboard/`, and the functions
//! that JavaScript calls.
//!
//! A file imports only from those before it in this list: `host`, `browser`, `state`,
//! `components`, `catalog`, `run`, `request`, `results`, `app`, `crash`, `mounted`, `exports`.

mod app;
mod browser;
mod catalog;
mod components;
mod crash;
mod exports;
mod host;
mod mounted;
mod request;
mod results;
mod run;
mod state;
