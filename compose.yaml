# RABBITMQ_PASSWORD=$(openssl rand -hex 16) docker compose up --build
# Keep the password: RabbitMQ stores the first one that it is given. See docs/containers.md.
# For two nodes on PostgreSQL, set POSTGRES_PASSWORD too: docker compose up --build haproxy
name: tlm

x-server: &server
  environment: &environment
    AMQP_URL: amqp://tlm:${RABBITMQ_PASSWORD:?choose one, of letters and digits}@rabbitmq/
  volumes:
    - data:/data # Not read-only even for statistics: SQLite's readers write to FILE-shm.
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-node: &node
  <<: *server
  profiles: [cluster]
  build: { context: ., target: game }
  environment:
    <<: *environment
    # Not ":?", which would demand it of the default profile too. PostgreSQL refuses an empty one.
    TLM_DB: postgresql://tlm:${POSTGRES_PASSWORD:-}@postgres/tlm
  volumes: []
  # Publish no port of a node: it believes whatever address it is told. The networks are those
  # from which Docker may give HAProxy its own.
  command: >-
    --listen haproxy:tcp:9002
    --trusted-proxy 10.0.0.0/8 --trusted-proxy 172.16.0.0/12 --trusted-proxy 192.168.0.0/16
  depends_on:
    postgres: { condition: service_healthy }
    rabbitmq: { condition: service_started }

services:
  game:
    <<: *server
    build: { context: ., target: game }
    ports:
      - "9000:9000"
      - "8080:8080"
      - "127.0.0.1:50051:50051" # It has no TLS without --grpc-cert.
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

  node1: *node
  node2: *node

  haproxy:
    profiles: [cluster]
    image: haproxy:lts
    environment:
      TLM_GAME: ":9000"
      TLM_WEB: ":8080"
      TLM_NODE1_GAME: node1:9002
      TLM_NODE1_WEB: node1:8080
      TLM_NODE2_GAME: node2:9002
      TLM_NODE2_WEB: node2:8080
      TLM_DNS: 127.0.0.11:53 # Docker's own. A new container may have a new address.
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports: # Not those of `game`, so that both can run.
      - "${CLUSTER_GAME_PORT:-9010}:9000"
      - "${CLUSTER_WEB_PORT:-8090}:8080"
    ulimits: { nofile: 65536 } # Two for each connection.
    depends_on: [node1, node2]
    restart: unless-stopped
    stop_signal: SIGTERM # The image's own signal would wait for every player to leave.
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    profiles: [cluster]
    image: postgres:15
    environment:
      POSTGRES_USER: tlm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image keeps closed while it makes the database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tlm]
      interval: 2s
      start_period: 60s
    restart: unless-stopped

volumes:
  data:
  postgres:
  rabbitmq:
