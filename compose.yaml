# EDUFORM on PostgreSQL, with the job worker apart. docs/operating.md says what to put in .env.
x-eduform: &eduform
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://eduform:${POSTGRES_PASSWORD:?set it in .env}@database/eduform
    EDUFORM_SECRET_KEY: ${EDUFORM_SECRET_KEY:?set it in .env}
    EDUFORM_PUBLIC_URL: ${EDUFORM_PUBLIC_URL:-}
    EDUFORM_BEHIND_PROXY: ${EDUFORM_BEHIND_PROXY:-}
    EDUFORM_HSTS_SUBDOMAINS: ${EDUFORM_HSTS_SUBDOMAINS:-}
    EDUFORM_HSTS_PRELOAD: ${EDUFORM_HSTS_PRELOAD:-}
    EDUFORM_MOST_ATTEMPTS: ${EDUFORM_MOST_ATTEMPTS:-}
    EDUFORM_EMAIL_URL: ${EDUFORM_EMAIL_URL:-}
    EDUFORM_EMAIL_FROM: ${EDUFORM_EMAIL_FROM:-}
    EDUFORM_EMAIL_PER_MINUTE: ${EDUFORM_EMAIL_PER_MINUTE:-}
    EDUFORM_OIDC_ISSUER: ${EDUFORM_OIDC_ISSUER:-}
    EDUFORM_OIDC_CLIENT_ID: ${EDUFORM_OIDC_CLIENT_ID:-}
    EDUFORM_OIDC_CLIENT_SECRET: ${EDUFORM_OIDC_CLIENT_SECRET:-}
    EDUFORM_OIDC_NAME: ${EDUFORM_OIDC_NAME:-}
    EDUFORM_OIDC_SCOPES: ${EDUFORM_OIDC_SCOPES:-}
    EDUFORM_OIDC_JOIN_DOMAINS: ${EDUFORM_OIDC_JOIN_DOMAINS:-}
    EDUFORM_OIDC_JOIN_CLAIM: ${EDUFORM_OIDC_JOIN_CLAIM:-}
    EDUFORM_OIDC_JOIN_VALUES: ${EDUFORM_OIDC_JOIN_VALUES:-}
    EDUFORM_DEBUG: ${EDUFORM_DEBUG:-}
    OMP_NUM_THREADS: ${OMP_NUM_THREADS:-1}

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: eduform
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "eduform"]
      interval: 5s

  web:
    <<: *eduform
    command: ["eduform", "serve", "--host", "0.0.0.0", "--no-worker"]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      database:
        condition: service_healthy

  worker:
    <<: *eduform
    command: ["eduform", "worker"]
    healthcheck:
      disable: true
    depends_on:
      web:
        condition: service_healthy

volumes:
  database:
