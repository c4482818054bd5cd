# Two tills on one Redis and one Postgres, at 127.0.0.1:8080 and 127.0.0.1:8081:
#
#   make compose
#
# That keeps an admin key and both passwords in .env, so `docker compose` then works in any shell.
# The stores publish no ports.

x-till: &till
  build: .
  restart: unless-stopped
  stop_grace_period: 40s # Time to finish its requests and relay the outbox.
  environment:
    TILL_ADMIN_KEY: ${TILL_ADMIN_KEY:?run scripts/secrets}
    TILL_REDIS_URL: redis://default:${REDIS_PASSWORD:?run scripts/secrets}@redis:6379
    TILL_POSTGRES_URL: postgres://till@postgres:5432/till?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?run scripts/secrets} # Not in the URL, where it would need escaping.
  depends_on:
    redis:
      condition: service_healthy
    postgres:
      condition: service_healthy

services:
  till-1:
    <<: *till
    ports: ["127.0.0.1:8080:8080"]

  till-2:
    <<: *till
    ports: ["127.0.0.1:8081:8080"]

  redis:
    image: redis:8
    restart: unless-stopped
    command: >-
      redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
      --requirepass ${REDIS_PASSWORD:?run scripts/secrets}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run scripts/secrets} # For the health check.
    volumes: ["redis:/data"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 2s
      retries: 30

  postgres:
    image: postgres:18
    restart: unless-stopped
    command: postgres -c shared_buffers=512MB -c max_wal_size=4GB
    shm_size: 256m
    environment:
      POSTGRES_USER: till
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run scripts/secrets}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, because the image's first start runs a temporary server on the socket alone.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "till"]
      interval: 2s
      timeout: 2s
      retries: 30

volumes:
  redis:
  postgres:
