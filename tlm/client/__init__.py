"""The terminal client. It knows the line protocol, and no rules or words."""
