"""Carries stored notices and statistics to sockets, to RabbitMQ and to a file."""
