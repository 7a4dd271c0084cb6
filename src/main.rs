fn main() -> std::process::ExitCode {
    houserules::run_command_line()
}
