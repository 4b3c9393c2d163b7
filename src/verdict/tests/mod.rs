mod compare;
mod history;
mod properties;
mod scipy;
mod support;
