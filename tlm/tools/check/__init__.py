"""`python -m tlm check`: tries a student's own Three Letter Match server or client."""
