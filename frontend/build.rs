fn main() -> Result<(), Box<dyn std::error::Error>> {
    mcp_app_words::build::generate()
}
