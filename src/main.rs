//! The command-line program, which uses only what the library makes public.

mod cli;
mod json;
#[cfg(feature = "lsp")]
mod lsp;
#[cfg_attr(
    not(feature = "web"),
    allow(dead_code, unused_imports, reason = "sheets draw only a part of it")
)]
mod scene;
mod seeds;
mod sheets;
#[cfg(feature = "web")]
mod web;

/// Loading a game is mostly small allocations, and takes a third longer with the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
