# RABBITMQ_PASSWORD=$(openssl rand -hex 16) docker compose up --build
# Keep the password: RabbitMQ stores the first one that it is given. See docs/containers.md.
name: tlm

x-server: &server
  environment:
    AMQP_URL: amqp://tlm:${RABBITMQ_PASSWORD:?choose one, of letters and digits}@rabbitmq/
  volumes:
    - data:/data # Not read-only even for statistics: SQLite's readers write to FILE-shm.
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  game:
    <<: *server
    build: { context: ., target: game }
    ports:
      - "9000:9000"
      - "8080:8080"
      - "127.0.0.1:50051:50051" # gRPC has no rate limit.
    depends_on:
      rabbitmq: { condition: service_started } # Play never waits for the broker.

  stats:
    <<: *server
    build: { context: ., target: stats }
    ports:
      - "9001:9001"
    depends_on:
      game: { condition: service_healthy } # Which makes the database.

  rabbitmq:
    image: rabbitmq:4
    hostname: rabbitmq # Its data is filed under this name.
    environment:
      RABBITMQ_DEFAULT_USER: tlm
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?choose one, of letters and digits}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    restart: unless-stopped

volumes:
  data:
  rabbitmq:
