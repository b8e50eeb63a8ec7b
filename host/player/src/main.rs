fn main() -> std::process::ExitCode {
    fragbox_player::run()
}
