//! The command line: arguments, files, environment, clock and HTTP. One file a command.

mod app;
mod cancel;
mod catalog_arg;
mod check;
mod collect;
mod compare;
mod destination;
mod dispatch;
mod download;
mod environment;
mod exit;
mod files;
mod history;
mod http;
mod init;
mod list;
mod listing;
mod output;
mod pack;
mod plan;
mod prepare;
mod ready;
mod report;
mod repository;
mod request_args;
mod result_files;
mod retry;
mod stamp_args;
mod store_folder;
mod tolerance;
mod watch;

pub use app::main;
