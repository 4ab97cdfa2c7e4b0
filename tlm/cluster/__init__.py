"""Several nodes as one server. PostgreSQL says who owns a room; RabbitMQ carries messages."""
