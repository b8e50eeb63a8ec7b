//! The `fragbox` binary again, since cargo builds for a package's tests only that package's own binaries.

fn main() -> std::process::ExitCode {
    fragbox::run()
}
