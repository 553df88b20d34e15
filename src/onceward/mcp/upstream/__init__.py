"""Other people's MCP servers, as toolkits behind the same pipeline."""
