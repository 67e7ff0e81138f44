# The portal, PostgreSQL, and two sites that cannot reach each other. See docs/docker.md.
name: gridspan

x-password: &password ${GRIDSPAN_DATABASE_PASSWORD:?write a random one to docker/.env; see docs/docker.md}

x-portal: &portal
  build:
    context: ..
    dockerfile: docker/portal.Dockerfile

x-site: &site
  build:
    context: .
    dockerfile: site.Dockerfile
  # Supervisors leave their agent, and so need a first process that collects them.
  init: true
  restart: unless-stopped
  # The ranks' shared memory.
  shm_size: 1g
  environment:
    GRIDSPAN_URL: http://portal:8080
  depends_on:
    add-sites:
      condition: service_completed_successfully

services:
  database:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: gridspan
      POSTGRES_PASSWORD: *password
    healthcheck:
      # By TCP, since the server that sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gridspan]
      interval: 2s
      start_period: 1m
    volumes: [database:/var/lib/postgresql/data]
    networks: [database]

  portal:
    <<: *portal
    init: true
    restart: unless-stopped
    environment:
      GRIDSPAN_PUBLIC_URL: ${GRIDSPAN_PUBLIC_URL:-http://127.0.0.1:${GRIDSPAN_PORT:-8080}}
      GRIDSPAN_DATABASE_URL: jdbc:postgresql://database:5432/gridspan
      GRIDSPAN_DATABASE_PASSWORD: *password
    ports: ["127.0.0.1:${GRIDSPAN_PORT:-8080}:8080"]
    volumes: [portal:/data]
    networks: [default, database, site-a, site-b]
    depends_on:
      database:
        condition: service_healthy

  add-sites:
    <<: *portal
    command: [/opt/gridspan/docker/add-sites, /data/admin-token, /tokens, a, b]
    environment:
      GRIDSPAN_URL: http://portal:8080
    healthcheck:
      disable: true
    volumes: [portal:/data:ro, token-a:/tokens/a, token-b:/tokens/b]
    depends_on:
      portal:
        condition: service_healthy

  site-a:
    <<: *site
    hostname: site-a
    volumes: [site-a:/site, token-a:/token:ro]
    networks: [site-a]

  site-b:
    <<: *site
    hostname: site-b
    volumes: [site-b:/site, token-b:/token:ro]
    networks: [site-b]

networks:
  database:
    internal: true
  site-a:
    internal: true
  site-b:
    internal: true

volumes:
  database:
  portal:
  site-a:
  site-b:
  token-a:
  token-b:
