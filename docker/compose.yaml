# Needs DEIXIS_URL and POSTGRES_PASSWORD, in the environment or in docker/.env. See docs/deployment.md.
name: deixis

x-deixis: &deixis
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    DEIXIS_URL: ${DEIXIS_URL:?the address that people will open, such as https://deixis.example.org}
    DATABASE_URL: postgres://deixis@postgres/deixis
    PGPASSWORD: ${POSTGRES_PASSWORD:?make one with `openssl rand -hex 24`}
    CELERY_BROKER_URL: redis://redis
  volumes:
    - data:/data
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *deixis
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      start_period: 60s

  worker:
    <<: *deixis
    command: [deixis, worker]
    stop_grace_period: 20s
    healthcheck:
      test: [CMD, deixis, worker, --check]
      interval: 60s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: deixis
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with `openssl rand -hex 24`}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=deixis]
      interval: 5s

  redis:
    image: redis:7
    command: [redis-server, --save, ""] # it holds only hints, which the workers send again
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
