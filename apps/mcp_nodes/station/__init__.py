"""MCP Station: connections to MCP servers. Import it through `apps.common.lazy.load`, since it loads the SDK."""
