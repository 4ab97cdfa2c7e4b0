"""Carries what the store has learnt to sockets, to RabbitMQ and to a file."""
