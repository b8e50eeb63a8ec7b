fn main() -> std::process::ExitCode {
    fragbox_desktop::run()
}
