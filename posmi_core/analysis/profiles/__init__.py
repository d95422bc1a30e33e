"""Why each label is a class: its features, its members, and how it differs from another."""
