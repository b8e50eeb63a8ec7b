fn main() -> std::process::ExitCode {
    fragbox::run()
}
