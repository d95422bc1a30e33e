"""Every use of another library's private parts, each with a check of what it relies on."""
