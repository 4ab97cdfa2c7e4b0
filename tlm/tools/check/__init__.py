"""`python -m tlm check`: tests a student's own Three Letter Match server or client."""
