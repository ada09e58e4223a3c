# `docker compose up` serves the demo company on http://localhost:8000.
# For real data, put PORTAL_MODE=serve in .env. docs/operations.md has the rest.
name: employee-portal

x-portal: &portal
  build:
    context: .
    args:
      RUST_IMAGE: ${PORTAL_RUST_IMAGE:-rust:1.95-bookworm}
      RUNTIME_IMAGE: ${PORTAL_RUNTIME_IMAGE:-debian:bookworm-slim}
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than the 10 s that requests under way are given.
  stop_grace_period: 15s

x-check-times: &check-times
  interval: 5s
  timeout: 6s
  retries: 3
  start_period: 60s

services:
  # It publishes no port, so only the other two services can reach it.
  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17}
    restart: unless-stopped
    environment:
      POSTGRES_USER: portal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-portal}
      # From version 18 the image keeps its data elsewhere, unless told.
      PGDATA: /var/lib/postgresql/data
    configs:
      - source: databases
        target: /docker-entrypoint-initdb.d/databases.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *check-times
      # Over TCP, because the server that the image starts to create the databases listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, portal]

  backend:
    <<: *portal
    command: ["${PORTAL_MODE:-demo}", --only, backend]
    env_file:
      - path: .env
        required: false
    environment:
      HOST: 0.0.0.0
      PORT: ${PORT:-8000}
      FRONTEND_PORT: ${FRONTEND_PORT:-5174}
      FRONTEND_INTERNAL_URL: http://frontend:${FRONTEND_PORT:-5174}
      DATABASE_URL: postgres://portal:${POSTGRES_PASSWORD:-portal}@postgres:5432/portal_${PORTAL_MODE:-demo}
    volumes:
      - ./config:/app/config:ro
    ports:
      - 127.0.0.1:${PORT:-8000}:${PORT:-8000}
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      <<: *check-times
      test: [CMD, employee-portal, probe, "http://127.0.0.1:${PORT:-8000}/readyz"]

  # It is given no secret, and so not the whole of .env.
  frontend:
    <<: *portal
    command: ["${PORTAL_MODE:-demo}", --only, frontend]
    environment:
      FRONTEND_HOST: 0.0.0.0
      FRONTEND_PORT: ${FRONTEND_PORT:-5174}
      FRONTEND_URL: ${FRONTEND_URL:-}
      FRAME_ANCESTORS: ${FRAME_ANCESTORS:-}
      LOG_FORMAT: ${LOG_FORMAT:-}
      LOG_LEVEL: ${LOG_LEVEL:-}
    ports:
      - 127.0.0.1:${FRONTEND_PORT:-5174}:${FRONTEND_PORT:-5174}
    healthcheck:
      <<: *check-times
      test: [CMD, employee-portal, probe, "http://127.0.0.1:${FRONTEND_PORT:-5174}/healthz"]

configs:
  # One for each PORTAL_MODE, because the demo has no sign-in and must never share a database with real data.
  databases:
    content: |
      CREATE DATABASE portal_demo;
      CREATE DATABASE portal_serve;

volumes:
  postgres:
