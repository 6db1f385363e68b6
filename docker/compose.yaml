# docker/make-env.sh && docker compose -f docker/compose.yaml up --build
name: xgen

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 60s

x-xgen: &xgen
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  restart: unless-stopped
  stop_grace_period: 40s # longer than XGEN_DRAIN_SECONDS
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["files:/data"]
  environment:
    XGEN_SECRET_KEY: ${XGEN_SECRET_KEY:?run docker/make-env.sh}
    DATABASE_URL: postgres://xgen:${POSTGRES_PASSWORD:?run docker/make-env.sh}@postgres:5432/xgen
    RABBITMQ_URL: amqp://xgen:${RABBITMQ_PASSWORD:?run docker/make-env.sh}@rabbitmq:5672/%2F
    REDIS_URL: redis://:${REDIS_PASSWORD:?run docker/make-env.sh}@redis:6379/0
    QDRANT_URL: http://qdrant:6333
    QDRANT_API_KEY: ${QDRANT_API_KEY:?run docker/make-env.sh}
    XGEN_PUBLIC_URL: ${XGEN_PUBLIC_URL:-http://localhost:8000}
    XGEN_EGRESS_ALLOW: ${XGEN_EGRESS_ALLOW:-}
    XGEN_EGRESS_PROXY: ${XGEN_EGRESS_PROXY:-}
  depends_on:
    migrate: {condition: service_completed_successfully}
    rabbitmq: {condition: service_healthy}
    redis: {condition: service_healthy}
    qdrant: {condition: service_healthy}

services:
  migrate:
    <<: *xgen
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *xgen
    command: [web, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz', timeout=8)"]

  worker:
    <<: *xgen
    command: [worker]
    healthcheck:
      <<: *health
      interval: 60s
      test: [CMD, xgen, doctor, --alive, worker]

  beat:
    <<: *xgen
    command: [beat]
    healthcheck:
      <<: *health
      interval: 60s
      test: [CMD, xgen, doctor, --alive, beat]

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: xgen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/make-env.sh}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, xgen]

  rabbitmq:
    image: rabbitmq:4.2
    hostname: rabbitmq # it files its data under its host's name
    user: rabbitmq # or the health check could write a cookie that only root can read
    restart: unless-stopped
    environment:
      RABBITMQ_DEFAULT_USER: xgen
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?run docker/make-env.sh}
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    healthcheck:
      <<: *health
      test: [CMD, rabbitmq-diagnostics, --quiet, check_port_connectivity]

  redis:
    image: redis:8
    restart: unless-stopped
    # It holds nothing that must outlive it.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?run docker/make-env.sh}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run docker/make-env.sh}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]

  qdrant:
    image: qdrant/qdrant:v1.20.2
    restart: unless-stopped
    environment:
      QDRANT__SERVICE__API_KEY: ${QDRANT_API_KEY:?run docker/make-env.sh}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/6333"] # the image has no HTTP client

volumes:
  files:
  postgres:
  rabbitmq:
  qdrant:
