fn main() -> std::process::ExitCode {
    grader::play("bidding")
}
