"""What pytest loads by itself.

pytest refuses one module under two names. With this one in between, `-p mcp_probe.pytest_plugin` and a conftest's
`pytest_plugins` still work when the package is installed.
"""

pytest_plugins = ["mcp_probe.pytest_plugin"]
