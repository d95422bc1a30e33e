"""The documented Python functions, by topic. `posmi_core` exports each by name."""
