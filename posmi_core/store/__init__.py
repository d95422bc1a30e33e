"""What lies in the workspace, and its formats."""
