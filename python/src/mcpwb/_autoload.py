"""What pytest loads by itself. With this in between, the plugin can also be named with `-p` or in a conftest."""

pytest_plugins = ["mcpwb.pytest_plugin"]
