//! The program that ships with a game. It must name nothing of `loam_studio`, or the editor would be linked in.
#![windows_subsystem = "windows"]

mod mesa;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    mesa::quieten();
    loam_player::main()
}
